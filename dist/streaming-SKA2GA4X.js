import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{A as b,z as a}from"./chunk-OTNTMOEK.js";import"./chunk-RVZOAC37.js";import"./chunk-DT3R7FAW.js";import"./chunk-7SUFPW6A.js";export{a as Stream,b as _iterSSEMessages};
