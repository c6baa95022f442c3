import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var i=process.env.STATE_unfinished??"null";if(i!=="null"){let[{postStep:t},{fail:n}]=await Promise.all([import("./steps-PZRYNYW3.js"),import("./finish-XKI5PQNC.js")]);await t(i).catch(n)}
