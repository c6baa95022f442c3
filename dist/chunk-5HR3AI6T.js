import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{$ as z,A,B,C as E,E as h,G as F,J as G,O as I,Q as M,S as _,T as D,U as H,V as U,X as W,Y as V,_ as q,aa as J,b as S,ba as K,f as m,j as p,n as O,p as v,q as L,r as N,u as k,z as P}from"./chunk-OFXFGPMO.js";import{c as x,d as C,e as T,g as j}from"./chunk-BJNYWRPN.js";import{a as w,d as i,e as g,f as y,g as o,i as b}from"./chunk-4PEO75CQ.js";var Y=10,Z=8,nn={good:"green",bad:"red",unsure:"yellow"};function hn(n,s=w){let{behaviour:e,cost:c,revisions:l}=n,{answer:t,reason:u}=E(n),r=p(n),d=(a,f)=>f.length>0?`${s("bold",a)}
${g($([f]))}`:"",R=e?x(e).map(T):[],Q=[`${h(l.base)} \u2192 ${h(l.head)}`,...F(n)],X=c.paidCalls+c.replayedCalls>0?`
${G(n)}.`:"";return`${[`${s("bold",s(nn[A(n)],i(B(n))))}
${i(`${t} ${u}`.trimEnd())}`,o(I(n)),$(W(n)),R.length>0&&o([C,...R]),e&&i(j(e).join(`
`)),...O(n).map(a=>sn(a,n,s)),$(V(n)),...r.gates?[]:en(n),d("What to do next",K(n)),d("Tested fixes",N(n).map(({name:a,fix:f})=>S`${a}: ${k(f)}`)),d("Style advice on this change",J(n)),d("Notes on the set-up",z(n)?[]:q(n)),s("dim",i(Q.join(" \xB7 ")+X))].filter(Boolean).join(`

`)}
`}var $=n=>i(n.flatMap(s=>y(s.map(m),Y)).join(`
`));function sn(n,s,e){let{title:c,detail:l}=v(n,s),{cause:t}=n,u=t?[i(`Why: ${m(L(t))}`),...t.culprit.flatMap(r=>b(r,e))]:[];return`${e("bold",c)}
${g([i(m(l)),...u].join(`
`))}`}var en=n=>[o(M(n)),n.skills&&o(P(n)),..._(n)?[o(D(n)),o(H(n).slice(0,1+Z)),U(n)]:[]];export{hn as a};
