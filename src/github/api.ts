export interface PullRequest {
  number: number;
  open: boolean;
  /** A commit. */
  head: string;
  /** A branch. */
  base: string;
  fork: boolean;
}

export interface Comment {
  id: number;
  author: string;
  body: string;
  url: string;
  /** In milliseconds, though GitHub keeps whole seconds. */
  created: number;
}

export interface Status {
  context: string;
  state: "pending" | "success" | "failure" | "error";
  description: string;
  url?: string;
}

export interface Annotation {
  level: "failure" | "warning";
  file: string;
  line: number;
  title: string;
  message: string;
}

export interface LineComment {
  file: string;
  firstLine: number;
  lastLine: number;
  body: string;
}

export interface Artifact {
  id: number;
  /** The run that uploaded it. */
  run: { id: number; fork: boolean; commit?: string };
}

export interface BranchTip {
  commit: string;
  tree: string;
}

/** All that the gate asks of one repository on GitHub. A refused request throws. */
export interface GitHub {
  pullRequest(number: number): Promise<PullRequest>;
  openPullRequestsFrom(owner: string, branch: string): Promise<PullRequest[]>;
  /** The number of the newest one that is not locked, open or not. */
  latestPullRequest(): Promise<number | undefined>;
  /** The pull request whose merge made this commit. */
  mergedAs(commit: string): Promise<PullRequest | undefined>;
  /** The branch's tip, and how deep a fetch of it and of `commit` must go to hold their merge base. */
  distance(branch: string, commit: string): Promise<{ tip: string; depth: number }>;
  canWrite(login: string): Promise<boolean>;

  comments(pull: number): Promise<Comment[]>;
  addComment(pull: number, body: string): Promise<Comment>;
  editComment(id: number, body: string): Promise<Comment>;
  deleteComment(id: number): Promise<void>;
  acknowledge(comment: number): Promise<void>;
  /** Those that still stand at a line of the diff. */
  lineComments(pull: number): Promise<Pick<Comment, "author" | "body">[]>;
  review(pull: PullRequest, body: string, comments: readonly LineComment[]): Promise<void>;

  /** The latest in that context. */
  status(commit: string, context: string): Promise<{ state: string; url?: string } | undefined>;
  setStatus(commit: string, status: Status): Promise<void>;
  annotate(commit: string, check: { name: string; title: string; annotations: readonly Annotation[] }): Promise<void>;

  /** Newest first, without the expired. */
  artifacts(name: string): Promise<Artifact[]>;
  /** The event that started a workflow run. */
  eventOf(run: number): Promise<string>;

  branchTip(branch: string): Promise<BranchTip | undefined>;
  readFile(commit: string, path: string): Promise<string | undefined>;
  /** False if the branch is no longer at `parent`. With no parent, it begins the branch. */
  commitFiles(
    branch: string,
    change: { parent?: BranchTip; message: string; files: Record<string, string> },
  ): Promise<boolean>;
}
