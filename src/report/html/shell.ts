import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { type Markup, type MarkupContent, markup, trusted } from "../markup.ts";
import type { Tone } from "../wording/verdict.ts";

/** A browser hashes the text after it has made every line end `\n`, whatever git checked out. */
const asset = (name: string): string =>
  readFileSync(new URL(`assets/${name}`, import.meta.url), "utf8").replaceAll("\r\n", "\n");

const hashSource = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

export interface Page {
  command: string;
  headline: string;
  tone: Tone;
  /** Beside the command's name, at the top. */
  header: MarkupContent;
  /** Under the headline, in its box. */
  summary: MarkupContent;
  sections: MarkupContent;
  /** Our own rules, after the shared ones. */
  style?: string;
}

/** One file that loads nothing. All of it is drawn beforehand; the script only filters, unfolds and copies. */
export function renderPage(page: Page): string {
  const [style, script] = [asset("page.css") + asset("tasks.css") + (page.style ?? ""), asset("client.js")];
  const policy = [
    "default-src 'none'",
    `style-src ${hashSource(style)}`,
    `script-src ${hashSource(script)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return markup`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${page.headline} · regression-tax</title>
      <style>${trusted(style)}</style>
      <script>${trusted(script)}</script>
    </head>
    <body>
      <header>
        <b>regression-tax ${page.command}</b>${page.header}
        <button type="button" id="theme" class="control" aria-pressed="false">Dark theme</button>
      </header>
      <main>${verdictBox(page)}${page.sections}</main>
    </body>
    </html>\n`.source;
}

const verdictBox = ({ tone, headline, summary }: Page): Markup =>
  markup`<section id="verdict" class="tone-${tone}"><h1>${headline}</h1>${summary}</section>`;
