import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a}from"./chunk-MSFXAMPA.js";import"./chunk-7SUFPW6A.js";export default a();
