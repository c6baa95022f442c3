import { join } from "node:path";
import { digest } from "../../../digest.ts";
import { type Files, fileDigest } from "../../../files.ts";
import { writeFiles } from "./disk.ts";

const MOST_IDLE = 12;

export interface BorrowedCopy {
  folder: string;
  giveBack(): void;
}

/** Libraries on disk. Sandboxes get them read-only, so one copy serves every episode. */
export class LibraryCopies {
  readonly #root: string;
  readonly #discard: (folder: string) => void;
  readonly #keys = new WeakMap<Files, string>();
  /** The one that was borrowed longest ago comes first. */
  readonly #copies = new Map<string, { folder: string; borrowers: number }>();
  #written = 0;

  constructor(root: string, discard: (folder: string) => void) {
    this.#root = root;
    this.#discard = discard;
  }

  borrow(files: Files): BorrowedCopy {
    const key = this.#keys.get(files) ?? digest([...files].map(([path, file]) => [path, fileDigest(file)]));
    this.#keys.set(files, key);
    const copy = this.#copies.get(key) ?? { folder: join(this.#root, `library-${this.#written++}`), borrowers: 0 };
    if (!this.#copies.delete(key)) writeFiles(copy.folder, files);
    this.#copies.set(key, copy);
    copy.borrowers++;
    const idle = [...this.#copies].filter(([, { borrowers }]) => borrowers === 0);
    for (const [old, { folder }] of idle.slice(0, -MOST_IDLE)) {
      this.#copies.delete(old);
      this.#discard(folder);
    }
    return { folder: copy.folder, giveBack: () => copy.borrowers-- };
  }
}
