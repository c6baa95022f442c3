import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{b as m}from"./chunk-4Q2QYK7G.js";import{o as d}from"./chunk-QGD6CIT2.js";import{c as g,q as l}from"./chunk-KXZF3O76.js";import{a as p}from"./chunk-JEJCBX7L.js";var v=["kept","effective","already","regression"];function W({tasks:e,rows:t}){return e.flatMap(s=>{let r=s.checks.filter((i,o)=>t.some(a=>a.task===s.id&&a.check===o&&v.includes(a.result)));return s.needsSkill&&r.length>0?{...s,checks:r}:[]})}function $(e,t){let s=t.map(({id:i,kind:o,skill:a,start:k,prompt:w,files:f,checks:c})=>({id:i,skill:a,start:k,untilLoad:o==="routing"?c.map(({expect:n})=>n.loads):void 0,prompt:w,reply:!1,files:f.length>0?f:void 0,expect:c.map(({expect:n,negated:y,statement:b})=>({...y?{not:n}:n,label:"judge"in n||"loads"in n?void 0:b}))}));return`# Model-written, by ${e.replace(/\s/g," ")}. Each task was tried before it was kept.
# Read them and correct them: they know only what the skill itself says.
`+l(s,{aliasDuplicateObjects:!1})}import{lstatSync as T}from"node:fs";import{basename as x,dirname as R,join as h}from"node:path";var E=".github/workflows/regression-tax.yml",u=["evals","skill-tasks"];async function N(e){let t=u.map(i=>`${i}/new.tasks.yml`),s=await m(e,["check-ignore","--",...t]).catch(()=>""),r=u.find((i,o)=>!s.split(`
`).includes(t[o]));if(r)return r;throw new p(`Git ignores ${t.join(" and ")}, so tasks there would never be read. Change .gitignore.`)}async function P(e){let t=[...e.entries.keys()].filter(r=>/^\.github\/workflows\/[^/]+\.ya?ml$/.test(r));return[...await e.read(t)].find(([,r])=>/^[ -]*uses: *\S+\/regression-tax@/m.test(g(r)))?.[0]??E}var D=e=>`# openai/\u2026, anthropic/\u2026 or openai-compatible/\u2026 (a server that speaks Chat Completions)
${l({model:e})}
# Skills and tasks are found automatically. These settings are optional:
# skills: skills
# tasks: evals/tasks.yml
# sample: 40
# draftTasks: false
# gate: { threshold: 0 }
# budget: { tokens: 20000000 }
`,F=(e,t)=>T(h(e,t),{throwIfNoEntry:!1})!==void 0;function G(e,t,s){return F(e,t)?`Kept ${t}, which was there.`:(d(R(h(e,t)),{[x(t)]:s}),`Wrote ${t}.`)}export{W as a,$ as b,N as c,P as d,D as e,F as f,G as g};
