// Axes: B = documents that are still being written, H = hidden size, V = vocabulary size.
import { distinctIds, mixKey, takeRows, type Random } from '@graphd/nn';
import * as tf from '@tensorflow/tfjs-core';
import { Beam, type Draft, type Offer } from './beam';
import { offsetsOf, type DecoderInputs, type Document, type HierarchicalDecoder } from './decoder';
import { checkSampling, drawPlaces, reach, topCandidates, type Candidates, type Sampling } from './sampling';

/** One document to write. */
export interface DecodeRequest {
  /** The document's own generator, so that what is written does not depend on the rest of the batch. */
  readonly random: Random;
  /** The decoder may stop anywhere from `minSentences` to here. `conditioning` has this many rows for the document. */
  readonly maxSentences: number;
  /** @defaultValue 1 */
  readonly minSentences?: number;
  /** Ids that are given, by sentence and position. A `null` is left to the decoder; `endId` closes a sentence. */
  readonly prefix?: readonly (readonly (number | null)[])[];
  /** What to take from some words' scores, given the sentences so far (the last is unfinished). Infinity bans one. */
  readonly penalties?: (written: Document) => ReadonlyMap<number, number>;
  /** With several `drafts`: what a word adds to its draft's score, beside its log-probability, `chance`. */
  readonly draftBonus?: (written: Document, word: number, chance: number) => number;
}

export interface DecodeStep {
  /** Which document each state belongs to. */
  readonly documents: readonly number[];
  /** The draft that each state belongs to. */
  readonly drafts: readonly Draft[];
  /** Each of those less its last word. At position 0, the sentence before, if there is one. */
  readonly parents: readonly (Draft | undefined)[];
  /** The id that each state has just read: `startId` at position 0. */
  readonly inputs: readonly number[];
  readonly sentence: number;
  readonly position: number;
  /** How many of the best words are needed for each document. More do no harm. */
  readonly count: number;
  /** Whether the scores must be true log-probabilities, as `drafts` and `untempered` need. */
  readonly normalized: boolean;
}

/** Turns low-level states, [B, H], into each document's candidates for its next word. */
export type Readout = (states: tf.Tensor2D, step: DecodeStep) => Promise<Candidates[]>;

/** The usual readout: the best columns of `logits`, [B, H] -> [B, V]. */
export function logitsReadout(logits: (states: tf.Tensor2D) => tf.Tensor2D): Readout {
  return async (states, { count, normalized }) => {
    const scores = tf.tidy(() => (normalized ? tf.logSoftmax(logits(states)) : logits(states)));
    return topCandidates(scores, count).finally(() => scores.dispose());
  };
}

export interface DecodeOptions extends DecoderInputs, Sampling {
  readonly readout: Readout;
  /** A sentence is closed at this many words, unless its prefix is longer. */
  readonly maxWords: number;
  /** How each document's first word is drawn. @defaultValue like the others */
  readonly firstWord?: Sampling;
  /**
   * The width of a beam search for each sentence. Each draft draws a few next words, the best of those go on, and the
   * ended draft with the best mean score for each word stays. @defaultValue 1
   */
  readonly drafts?: number;
}

/** `takeRows`, but with no copy where it would change nothing. */
function rowsOf(tensor: tf.Tensor2D, rows: readonly number[]): tf.Tensor2D {
  return rows.length === tensor.shape[0] && rows.every((row, i) => row === i)
    ? tf.clone(tensor)
    : takeRows(tensor, rows);
}

/** Holds a tensor from one `await` to the next, where `tf.tidy` cannot. */
class Held {
  constructor(public tensor: tf.Tensor2D) {}

  replace(next: (present: tf.Tensor2D) => tf.Tensor2D): void {
    const old = this.tensor;
    this.tensor = tf.tidy(() => next(old));
    old.dispose();
  }

  keep(rows: readonly number[]): void {
    this.replace((tensor) => rowsOf(tensor, rows));
  }
}

class Decoding {
  readonly written: number[][][];
  /** Each document's latest sentence. */
  private readonly kept: Draft[] = [];
  /** Each document's luck. A draft's follows from it and from the draft's own words, whatever came before. */
  private readonly keys: number[];

  constructor(
    private readonly decoder: HierarchicalDecoder,
    private readonly requests: readonly DecodeRequest[],
    private readonly options: DecodeOptions,
  ) {
    this.written = requests.map(() => []);
    this.keys = requests.map(({ random }) => random.key());
  }

  async writeDocuments(): Promise<void> {
    const { decoder, requests, options } = this;
    const firstSentences = offsetsOf(requests.map(({ maxSentences }) => maxSentences));
    // A document ends once its chance of having gone on so far drops below its mark: at the median length if greedy.
    const marks = requests.map(({ random }) => (options.temperature ? random.uniform() : 0.5));
    const survival = requests.map(() => 1);
    const high = new Held(tf.clone(options.start));
    const scratch: (tf.Tensor | undefined)[] = [];
    try {
      for (let documents = [...requests.keys()], sentence = 0; ; sentence++) {
        const rows = documents.map((document) => firstSentences[document] + sentence);
        const given = options.conditioning && takeRows(options.conditioning, rows);
        scratch.push(given);
        const low = await this.writeSentence(documents, sentence, high.tensor, given);
        scratch.push(low);
        if (documents.every((document) => sentence + 1 >= requests[document].maxSentences)) return;

        const next = decoder.advance(high.tensor, low, given);
        scratch.push(next.stop);
        high.replace(() => next.high);
        const stops = await next.stop.data();
        const goingOn = [...documents.keys()].filter((row) => {
          const { minSentences = 1, maxSentences, prefix = [] } = requests[documents[row]];
          if (sentence + 1 >= maxSentences) return false;
          if (sentence + 1 < Math.max(minSentences, prefix.length)) return true;
          return (survival[documents[row]] /= 1 + Math.exp(stops[row])) >= marks[documents[row]];
        });
        if (goingOn.length === 0) return;
        documents = goingOn.map((row) => documents[row]);
        high.keep(goingOn);
        tf.dispose(scratch.splice(0));
      }
    } finally {
      tf.dispose([high.tensor, ...scratch]);
    }
  }

  /** Writes one more sentence of each document, and returns the states that they ended in, [B, H]. */
  private async writeSentence(
    documents: number[],
    sentence: number,
    high: tf.Tensor2D,
    given?: tf.Tensor2D,
  ): Promise<tf.Tensor2D> {
    const { decoder, options, kept } = this;
    const beams = documents.map((document) => new Beam(document, kept[document], options.drafts ?? 1));
    const context = tf.tidy(() => decoder.contextGates(high, given));
    const low = new Held(tf.clone(high));
    const endStates: tf.Tensor2D[] = [];
    const endRows = new Map<Draft, number>();
    try {
      for (let open = [...beams.keys()], position = 0; open.length > 0; position++) {
        const drafts = open.flatMap((i) => beams[i].drafts);
        const parents = open.flatMap((i) => beams[i].parents);
        const owners = open.flatMap((i) => beams[i].drafts.map(() => i));
        const inputs = drafts.map(({ words }) => words.at(-1) ?? decoder.startId);
        const { distinct, positions } = distinctIds(inputs);
        low.replace((state) => {
          const gates = takeRows(decoder.words.input.apply(options.embed(distinct)), positions);
          return decoder.words.step(tf.add(gates, rowsOf(context, owners)), state);
        });

        const offer = await this.read(low.tensor, { drafts, parents, inputs, sentence, position });
        const rows = new Map(drafts.map((draft, row) => [draft, row]));
        const ended: number[] = [];
        for (const beam of open.map((i) => beams[i])) {
          const { breadth, best } = beam;
          beam.advance(
            beam.drafts.flatMap((draft) => offer(rows.get(draft)!, breadth)),
            decoder.endId,
          );
          if (beam.best === best) continue;
          endRows.set(beam.best!.draft, endRows.size);
          ended.push(rows.get(beam.best!.draft)!);
        }
        if (ended.length > 0) endStates.push(takeRows(low.tensor, ended));
        open = open.filter((i) => beams[i].drafts.length > 0);
        low.keep(open.flatMap((i) => beams[i].parents.map((parent) => rows.get(parent!)!)));
      }

      const best = beams.map(({ best }) => best!.draft);
      for (const draft of best) {
        this.written[draft.document].push([...draft.words]);
        kept[draft.document] = draft;
      }
      return tf.tidy(() =>
        takeRows(
          tf.concat(endStates),
          best.map((draft) => endRows.get(draft)!),
        ),
      );
    } finally {
      tf.dispose([context, low.tensor, ...endStates]);
    }
  }

  /** Scores the drafts' next words. The result draws up to `breadth` different ones for the draft of a row. */
  private async read(
    states: tf.Tensor2D,
    step: Pick<DecodeStep, 'drafts' | 'parents' | 'inputs' | 'sentence' | 'position'>,
  ): Promise<(row: number, breadth: number) => Offer[]> {
    const { decoder, requests, options } = this;
    const { drafts, sentence, position } = step;
    const { drafts: width = 1 } = options;
    const sampling = (sentence + position === 0 && options.firstWord) || options;
    const written = drafts.map(({ document, words }) => [...this.written[document], words]);
    const penalties = drafts.map(({ document }, row) => {
      const { prefix, penalties } = requests[document];
      const all = new Map(penalties?.(written[row])).set(decoder.startId, Infinity);
      return position < Math.max(1, prefix?.[sentence]?.length ?? 0) ? all.set(decoder.endId, Infinity) : all;
    });
    // Each penalised word may give up its place among the best to another.
    const count = Math.max(reach(sampling), width) + penalties.reduce((most, { size }) => Math.max(most, size), 0);
    const documents = drafts.map(({ document }) => document);
    const normalized = width > 1 || sampling.untempered !== undefined;
    const candidates = await options.readout(states, { ...step, documents, count, normalized });

    return (row, breadth) => {
      const draft = drafts[row];
      const { prefix, draftBonus } = requests[draft.document];
      const only = (word = decoder.endId): Offer[] => [{ draft, word, score: draft.score }];
      const given = prefix?.[sentence]?.[position];
      if (typeof given === 'number') return only(given);
      if (given === undefined && position >= options.maxWords) return only();
      // A first word with a rule of its own is not judged, or the search would undo that rule.
      const isJudged = width > 1 && sampling === options;
      const { ids, scores } = candidates[row];
      const key = draft.words.reduce(mixKey, mixKey(this.keys[draft.document], sentence));
      const places = drawPlaces(candidates[row], sampling, key, isJudged ? breadth : 1, penalties[row]);
      if (!isJudged || places.length === 0) return only(ids[places[0]]);
      return places.map((place) => {
        const [word, chance] = [ids[place], scores[place]];
        const bonus = (draftBonus?.(written[row], word, chance) ?? 0) - (penalties[row].get(word) ?? 0);
        return { draft, word, score: draft.score + chance + bonus };
      });
    };
  }
}

/** Writes a batch of documents, dropping each from the batch as it finishes. Returns each one's sentences of ids. */
export async function decode(
  decoder: HierarchicalDecoder,
  requests: readonly DecodeRequest[],
  options: DecodeOptions,
): Promise<number[][][]> {
  checkSampling(options);
  checkSampling(options.firstWord ?? {});
  if (options.start.shape[0] !== requests.length) {
    throw new Error(`start has ${options.start.shape[0]} rows for ${requests.length} requests.`);
  }
  if (
    ![options.maxWords, options.drafts ?? 1, ...requests.map(({ maxSentences }) => maxSentences)].every(
      (n) => Number.isInteger(n) && n > 0,
    )
  ) {
    throw new RangeError('maxWords, drafts and maxSentences must be whole numbers, from 1 up.');
  }
  if (requests.some(({ prefix = [], maxSentences }) => prefix.length > maxSentences)) {
    throw new RangeError('A prefix has more sentences than maxSentences allows.');
  }
  const decoding = new Decoding(decoder, requests, options);
  if (requests.length > 0) await decoding.writeDocuments();
  return decoding.written;
}
