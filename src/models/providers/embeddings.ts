import type { CreateEmbeddingResponse } from "openai/resources/embeddings";
import { Unmeasured } from "../../errors.ts";
import { range, sortBy } from "../../lists.ts";
import type { CallContext, Gateway } from "../gateway.ts";
import { NO_USAGE, type ReplyWithUsage } from "../model.ts";
import { parsed } from "../protocol.ts";
import { splitModel } from "./index.ts";

/** Local servers often refuse larger batches. */
const BATCH = 32;

interface Embedded extends ReplyWithUsage {
  vectors: number[][];
}

/** Embeds texts at OpenAI's endpoint, which compatible servers have too. Calls go on the tape and count to the budget. */
export function embedder(
  gateway: Gateway,
  name: string,
  caller: CallContext,
): (texts: readonly string[]) => Promise<number[][]> {
  function read(raw: string, count: number): Embedded {
    const { data, model = "", usage } = parsed(raw) as Partial<CreateEmbeddingResponse>;
    const vectors = sortBy(data ?? [], ({ index }) => index).map(({ embedding }) => embedding);
    if (vectors.length !== count || !vectors.every((vector) => Number.isFinite(vector?.[0]))) {
      throw new Unmeasured(`${name} did not give a vector for each text.`);
    }
    return { vectors, model, usage: { ...NO_USAGE, input: usage?.prompt_tokens ?? 0 } };
  }
  const embedBatch = (input: string[]): Promise<Embedded> =>
    gateway.exchange<Embedded>(caller, {
      name,
      request: { embed: input },
      send(connection, signal) {
        const body = { model: splitModel(name).model, input, encoding_format: "float" };
        return connection.post("/embeddings", body, { signal }, (raw) => read(raw, input.length));
      },
      declined({ message }) {
        throw new Unmeasured(`${name} cannot take this text: ${message}`);
      },
    });
  return async (texts) => {
    const batches = range(Math.ceil(texts.length / BATCH)).map((at) => texts.slice(at * BATCH, (at + 1) * BATCH));
    return (await Promise.all(batches.map(embedBatch))).flatMap(({ vectors }) => vectors);
  };
}
