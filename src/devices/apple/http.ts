import { request } from "node:http";
import { type Endpoint, shown } from "./driver.ts";
import { malformed, Unreachable } from "./errors.ts";

export const MAX_REPLY_BYTES = 64 * 1024 * 1024;
const REPLY_MS = 120_000;

export interface Answer {
  readonly status: number;
  readonly text: string;
}

/** One connection for each request, and one write for each connection: both servers need that. */
export class HttpClient {
  readonly name: string;
  private readonly closing = new AbortController();
  private reached = false;

  constructor(
    server: string,
    private readonly endpoint: Endpoint,
    /** How a person starts the server. */
    private readonly advice: string,
  ) {
    this.name = `${server} at ${shown(endpoint)}`;
  }

  /** A request is sent once, whatever becomes of it. */
  send(path: string, body?: string, timeoutMs = REPLY_MS): Promise<Answer> {
    const { host, port } = this.endpoint;
    const headers = body ? { "content-type": "application/json", "content-length": Buffer.byteLength(body) } : {};
    const { signal } = this.closing;
    return new Promise((resolve, reject) => {
      const fail = ({ code, message }: NodeJS.ErrnoException): void => reject(this.failure(code ?? message));
      const options = { host, port, path, headers, signal, method: body ? "POST" : "GET", agent: false };
      const outgoing = request({ ...options, timeout: timeoutMs }, (reply) => {
        const chunks: Buffer[] = [];
        let size = 0;
        reply.on("error", fail);
        reply.on("data", (chunk: Buffer) => {
          chunks.push(chunk);
          if ((size += chunk.length) <= MAX_REPLY_BYTES) return;
          reject(malformed(this.name, "it is over 64 MiB"));
          outgoing.destroy();
        });
        reply.on("end", () => {
          this.reached = true;
          resolve({ status: reply.statusCode ?? 0, text: Buffer.concat(chunks).toString() });
        });
      });
      outgoing.on("error", fail);
      outgoing.on("timeout", () => outgoing.destroy(new Error(`no answer in ${timeoutMs / 1000} s`)));
      outgoing.end(body);
    });
  }

  /** Runs a handshake, which `signal` can break off. */
  async opening<Result>(signal: AbortSignal | undefined, work: () => Promise<Result>): Promise<Result> {
    signal?.throwIfAborted();
    const close = (): void => this.close();
    signal?.addEventListener("abort", close);
    try {
      return await work();
    } finally {
      signal?.removeEventListener("abort", close);
    }
  }

  close(): void {
    this.closing.abort();
  }

  private failure(why: string): Unreachable {
    return this.reached
      ? new Unreachable("connection.lost", `${this.name} stopped answering (${why}).`, this.advice)
      : new Unreachable("connection.endpoint_unreachable", `Can't reach ${this.name} (${why}).`, this.advice);
  }
}
