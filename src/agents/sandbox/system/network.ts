import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import type { Server, Socket } from "node:net";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { cannotStart, type HostPrograms } from "./host.ts";

const PORT = 4319;

/** The one address that answers inside a private network. */
export const PROXY_URL = `http://127.0.0.1:${PORT}`;

/** Listens inside the new network, hands the listening socket out, and ends when it is let go. */
const LISTENER = `
const server = require("node:net").createServer();
server.listen(${PORT}, "127.0.0.1", () => process.send(process.pid, server, () => server.close()));
process.on("disconnect", () => process.exit());`;

export interface PrivateNetwork {
  /** Goes before a command line, to run it in this network. */
  prefix: string[];
  /** Takes the network from its user, whose processes must have ended. */
  release(): void;
}

interface Namespace {
  server: Server;
  descriptors: { user: number; net: number };
}

/**
 * Networks with a loopback and nothing else, on which this process listens from outside. One episode has a network at
 * a time. They are used again, since making one costs more than all the rest of a sandbox.
 */
export class NetworkPool {
  readonly #programs: HostPrograms;
  readonly #idle: Namespace[] = [];

  constructor(programs: HostPrograms) {
    this.#programs = programs;
  }

  async take(onConnection: (socket: Socket) => void): Promise<PrivateNetwork> {
    const namespace = this.#idle.pop() ?? (await this.#make());
    const { server, descriptors } = namespace;
    const sockets = new Set<Socket>();
    const admit = (socket: Socket): void => {
      sockets.add(socket.setNoDelay().on("close", () => sockets.delete(socket)));
      onConnection(socket);
    };
    server.on("connection", admit);
    const places = Object.entries(descriptors).map(([kind, number]) => `--${kind}=/proc/${process.pid}/fd/${number}`);
    return {
      prefix: [this.#programs.nsenter, ...places, "--preserve-credentials"],
      release: () => {
        server.off("connection", admit);
        for (const socket of sockets) socket.destroy();
        this.#idle.push(namespace);
      },
    };
  }

  close(): void {
    for (const { server, descriptors } of this.#idle.splice(0)) {
      server.close();
      for (const descriptor of Object.values(descriptors)) closeSync(descriptor);
    }
  }

  async #make(): Promise<Namespace> {
    const isolation = ["--unshare-user", "--unshare-net", "--die-with-parent", "--dev-bind", "/", "/"];
    const listener = spawn(this.#programs.bwrap, [...isolation, process.execPath, "-e", LISTENER], {
      env: {},
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    const ended = text(listener.stderr as Readable);
    const opened = await Promise.race([once(listener, "message"), ended]);
    if (typeof opened === "string") throw cannotStart(opened);
    const [pid, server] = opened as [number, Server];
    const hold = (kind: string): number => openSync(`/proc/${pid}/ns/${kind}`, "r");
    const descriptors = { user: hold("user"), net: hold("net") };
    listener.disconnect();
    // Until it is gone, it could take a connection.
    await ended;
    return { server: server.unref(), descriptors };
  }
}
