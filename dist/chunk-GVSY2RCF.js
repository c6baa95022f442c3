import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var r=({agent:e,sandbox:t,setup:n})=>t==="system"||e!=="built-in"||n!==void 0;export{r as a};
