import fc from "fast-check";
import { z } from "zod";
import { range } from "../../../src/lists.ts";
import { type Report, reportSchema } from "../../../src/report/schema.ts";

const MARKDOWN = [
  "|",
  "\\|",
  "\\",
  "`",
  "```",
  "~~~",
  "**",
  "_",
  "~~",
  "$",
  "# ",
  "- ",
  "1. ",
  "> ",
  "---",
  "=",
  "    ",
];
const LINKS = ["[a](//a.invalid)", "![a](a.png)", "[^1]", "https://a.invalid", "www.a.invalid", "a@a.invalid"];
const GITHUB = [
  "@team",
  "@org/team",
  "#12",
  "GH-12",
  ":x:",
  "::error::",
  "##[error]",
  "##vso[task.complete]",
  ":",
  "#",
];
const TAGS = ["</details>", "</script>", "</style>", "</title>", "<!--", "-->", "]]>", "<?", "&amp;", "&#0;", "&", "<"];
const ACTIVE = ['" data-broke="', "' data-broke='", "<script>broke=1</script>", '<img src="a.png" onerror="broke=1">'];
const CONTROLS = [
  "\n",
  "\n\n",
  "\r",
  "\r\n",
  "\t",
  " ",
  "\0",
  "\x1b[2J",
  "\x85",
  "\x9b",
  "\u2028",
  "\u202e",
  "\uffff",
  "\ud800",
];

export const FRAGMENTS = [...MARKDOWN, ...LINKS, ...GITHUB, ...TAGS, ...ACTIVE, ...CONTROLS, "__proto__", "😀", "word"];

export const hostileText = fc
  .array(fc.oneof({ arbitrary: fc.constantFrom(...FRAGMENTS), weight: 5 }, fc.string({ unit: "binary", maxLength: 3 })))
  .map((parts) => parts.join(""));

const SCHEMA = z.toJSONSchema(reportSchema);

/** As many as the longest enum has values, so that each of them is drawn. */
const ITEMS = 6;

/**
 * A report with `text` in every string that the schema allows, and every optional field set. It is made from the
 * schema, so a new field is covered at once. `variant` rotates the enums and booleans.
 */
export function reportFilledWith(text: string, variant = 0): Report {
  function fill(node, turn: number, depth: number): unknown {
    if ("const" in node) return node.const;
    if (node.enum) return node.enum[turn % node.enum.length];
    if (node.anyOf) return fill(node.anyOf[turn % node.anyOf.length], turn, depth);
    switch ([node.type].flat()[0]) {
      case "object":
        return Object.fromEntries(
          Object.entries(node.properties ?? {}).map(([key, value]) => [key, fill(value, turn, depth)]),
        );
      case "array":
        return range(depth === 0 ? ITEMS : 3).map((index) => fill(node.items, turn + index, depth + 1));
      case "string":
        return text;
      case "boolean":
        return turn % 2 === 0;
      case "null":
        return null;
      default:
        return 1;
    }
  }
  return reportSchema.parse(fill(SCHEMA, variant, 0));
}

export const VARIANTS = range(ITEMS);
export const anyVariant = fc.constantFrom(...VARIANTS);
