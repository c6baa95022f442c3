import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{a}from"./chunk-3IU44KYX.js";import"./chunk-M7ZL6LTB.js";import"./chunk-FEMB2P67.js";import"./chunk-VHPALGKJ.js";import"./chunk-7SUFPW6A.js";export default a();
