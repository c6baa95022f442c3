import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{s as a,t as b}from"./chunk-TS4TH5QU.js";import"./chunk-R6ZZ66TS.js";import"./chunk-7SUFPW6A.js";export{a as Stream,b as _iterSSEMessages};
