import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a as e,e as n}from"./chunk-JEJCBX7L.js";import{mkdirSync as i,statSync as a,writeFileSync as s}from"node:fs";import{join as c}from"node:path";var g=".regression-tax";function u(r){let t=c(r,".gitignore");try{i(r,{recursive:!0}),a(t,{throwIfNoEntry:!1})?.size||s(t,`*
`)}catch(o){throw new e(`Cannot write to ${r} (${n(o)}). Mend that and run again.`)}}export{g as a,u as b};
