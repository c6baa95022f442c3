import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{c as a,d as b}from"./chunk-V7SUUPY7.js";import"./chunk-R6ZZ66TS.js";import"./chunk-7SUFPW6A.js";export{b as toResponseInputItem,a as toResponseInputItems};
