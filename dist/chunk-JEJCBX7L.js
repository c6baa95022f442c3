import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var e=class extends Error{},r=class extends e{},i=class extends e{model;constructor(t,n){super(n),this.model=t}},a=class extends Error{persistence;constructor(t,n="passing"){super(t),this.persistence=n}},c=s=>s instanceof Error?s.message:String(s);export{e as a,r as b,i as c,a as d,c as e};
