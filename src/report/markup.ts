import { legible } from "./plain.ts";

/** HTML or XML that is safe as it stands. Only `markup` and `trusted` make it. */
class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type { Markup };

/** `false` and `undefined` leave nothing, so that `condition && markup` works. */
export type MarkupContent = Markup | string | number | false | undefined | readonly MarkupContent[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

function sourceOf(content: MarkupContent): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === undefined) return "";
  if (typeof content === "object") return content.map(sourceOf).join("");
  return legible(String(content)).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character);
}

/** A template whose values are escaped for text and for quoted attributes. The template's own indentation is dropped. */
export function markup(parts: TemplateStringsArray, ...values: MarkupContent[]): Markup {
  return new Markup(parts.map((part, index) => part.replace(/\n +/g, "\n") + sourceOf(values[index])).join(""));
}

/** For our own style sheet and script, never for a report's text. */
export const trusted = (source: string): Markup => new Markup(source);
