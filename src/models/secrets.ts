const SECRET_HEADER = /auth|key|token|secret|password|cookie|signature/i;
/** A shorter one is a placeholder for a local server, such as "ollama", which an answer may well hold by chance. */
const LEAST_REAL_LENGTH = 12;
const HIDDEN = "[key]";

/** The credentials that have gone to one server, which must not come back in what it says. */
export class Secrets {
  readonly #patterns = new Map<string, RegExp>();

  /** Takes them from the request itself, so that tokens which an SDK has fetched are among them. */
  noteRequest(url: string, headers: Headers): void {
    for (const [name, value] of new URL(url).searchParams) if (name !== "api-version") this.#add(value);
    for (const [name, value] of headers)
      if (SECRET_HEADER.test(name)) this.#add(value.replace(/^(Bearer|Basic) /i, ""));
  }

  /** For a reply, which is graded and so must otherwise stay as it is. */
  hideInReply(text: string): string {
    return this.#hide(text, LEAST_REAL_LENGTH);
  }

  /** Servers also quote a key with its middle masked. */
  hideInError(text: string): string {
    return this.#hide(text, 1).replace(/\bsk-[\w*-]{6,}/g, HIDDEN);
  }

  #hide(text: string, leastLength: number): string {
    const longestFirst = [...this.#patterns].sort(([a], [b]) => b.length - a.length);
    return longestFirst.reduce(
      (shown, [{ length }, pattern]) => (length < leastLength ? shown : shown.replace(pattern, HIDDEN)),
      text,
    );
  }

  #add(secret: string): void {
    // AWS's signature is new for each request, and of no use for another.
    if (!secret || secret.startsWith("AWS4-") || this.#patterns.has(secret)) return;
    const spellings = secret.replace(/[^\da-z]/gi, anySpellingOf);
    const isShort = secret.length < LEAST_REAL_LENGTH;
    this.#patterns.set(secret, new RegExp(isShort ? `(?<=^|\\W|%20)${spellings}(?!\\w)` : spellings, "gi"));
  }
}

/** As it is, escaped for JSON, or encoded for a URL. */
function anySpellingOf(character: string): string {
  const code = character.charCodeAt(0).toString(16).padStart(4, "0");
  return `(?:\\\\{0,3}\\u${code}|\\\\{1,2}u${code}|%(?:25)?${code.slice(2)})`;
}
