import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{n as a,o as b}from"./chunk-TVTMVMH4.js";import"./chunk-TS4TH5QU.js";import"./chunk-R6ZZ66TS.js";import"./chunk-7SUFPW6A.js";export{b as ChatCompletionStream,a as makeChatCompletionReadableStreamMessageChunk};
