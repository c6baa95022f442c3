import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{b as g}from"./chunk-6OLQCRYQ.js";import{b as n}from"./chunk-4F2STQCG.js";import{b as a}from"./chunk-USRSGHQK.js";import"./chunk-BC4NF6VS.js";import"./chunk-GVSY2RCF.js";import{G as p}from"./chunk-VSMXJWIV.js";import"./chunk-BFFDRBJ3.js";import"./chunk-RRDOMFMZ.js";import"./chunk-KXZF3O76.js";import"./chunk-CRTFABAO.js";import"./chunk-JD2FD6MH.js";import"./chunk-4PEO75CQ.js";import"./chunk-CC5XT4TI.js";import"./chunk-GTQFY7BF.js";import"./chunk-JEJCBX7L.js";import"./chunk-7SUFPW6A.js";import{posix as _}from"node:path";var u="OWNER/regression-tax@v0",l=["actions: read","checks: write","contents: read","pull-requests: write","statuses: write"];function I(e){let{config:s,configFile:o=n,branch:f="main",keyless:$}=e,d=[...a(s).map(({model:t})=>t),s.judge??s.model],{secrets:i,variables:c,identityToken:w}=p(d,{keyless:$}),b=[..._.normalize(o)===n?[]:[`config: ${h(o)}`],`doctor: ${r("github.event_name == 'workflow_dispatch'")}`],k=[...i.map(t=>`${t}: ${r(`secrets.${t}`)}`),...c.map(t=>`${t}: ${r(`vars.${t}`)}`)],y=`name: Skills
on:
  pull_request: { types: [opened, synchronize, reopened, edited] }
  issue_comment: { types: [created] }
  merge_group:
  push: { branches: [${h(f)}] }
  workflow_dispatch:
concurrency:
  group: \${{ github.workflow }}-\${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: \${{ github.event.action == 'synchronize' }}
jobs:
  gate:
    if: github.event_name != 'issue_comment' || startsWith(github.event.comment.body, '/regression-tax')
    runs-on: ubuntu-latest
    permissions:${w?["",...l,"id-token: write"].join(`
      `):` { ${l.join(", ")} }`}
    steps:
      - uses: ${u}
${m("with",b)}${m("env",k)}`,x=[`In the workflow, replace OWNER in "uses: ${u}" with the account that holds your copy of this project.`,...i.map(t=>`Add the repository secret ${t}.`),...c.map(t=>`Add the repository variable ${t}.`),'Commit, then press "Run workflow" in the Actions tab. That checks the keys and the permissions.',`Require the commit status "${g(o).context}" in the branch's ruleset.`];return{text:y,steps:x}}var r=e=>`\${{ ${e} }}`,h=e=>/^(?!(?:true|false|null)$)[a-z][\w/.-]*$/i.test(e)?e:JSON.stringify(e),m=(e,s)=>`        ${e}:
${s.map(o=>`          ${o}
`).join("")}`;export{u as ACTION,l as PERMISSIONS,I as workflowFor};
