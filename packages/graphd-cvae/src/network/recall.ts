// The bookkeeping of attention: which words a decoder can look back on, and how each stands to the sentence in hand.
// Axes: B = stories, N = queries in all, T = most queries in a story, M = most items in a story.
import type { Condition } from '../data/example';
import { SEPARATOR } from '../data/lexicon';
import type { SentenceLinks } from '../data/links';

// Each relation is one bit of an item's flags.
/** A keyword that the graph links to this sentence, which has not used it yet. */
const DUE = 1;
/** Any item whose word is a keyword that the graph does not link to this sentence. */
const ELSEWHERE = 2;
/** Any item whose word this sentence has used. */
const SAID = 4;
/** A word of an earlier sentence that the graph links to this one. */
const LINKED = 8;
export const RELATIONS = 4;

/** One story's items: the separator (attending to it means "copy nothing"), the keywords, the title, the words so far. */
export class Recall {
  readonly words: number[];
  /** Where each item's vector lies in the memory. */
  readonly rows: number[];
  /** Each item's relations. It is replaced rather than changed, so an earlier value stays true of its time. */
  flags: Uint8Array = new Uint8Array();
  private readonly sentenceOf: number[];
  private sentence = -1;
  private elsewhere = new Set<number>();

  /** @param firstRow where the vectors of `conditionIds(condition)` begin in the memory */
  constructor(
    private readonly condition: Condition,
    private readonly links: readonly SentenceLinks[],
    firstRow: number,
  ) {
    const { title, keywords } = condition;
    this.words = [SEPARATOR, ...keywords, ...title];
    this.rows = this.words.map((_, item) => firstRow + ((title.length + item) % this.words.length));
    this.sentenceOf = this.words.map(() => -1);
  }

  /** A copy that can go its own way. */
  fork(): Recall {
    const { words, rows, sentenceOf } = this;
    const lists = { words: [...words], rows: [...rows], sentenceOf: [...sentenceOf] };
    return Object.assign(new Recall(this.condition, this.links, 0), this, lists);
  }

  beginSentence(): void {
    const { keywords, sentences } = this.links[++this.sentence] ?? { keywords: [], sentences: [] };
    this.elsewhere = new Set(this.condition.keywords);
    for (const keyword of keywords) this.elsewhere.delete(this.condition.keywords[keyword]);
    this.flags = Uint8Array.from(
      this.words,
      (word, item) =>
        (this.elsewhere.has(word) ? ELSEWHERE : 0) | (sentences.includes(this.sentenceOf[item]) ? LINKED : 0),
    );
    for (const keyword of keywords) this.flags[1 + keyword] |= DUE;
  }

  add(word: number, row: number): void {
    const { words } = this;
    const flags = new Uint8Array(words.push(word));
    flags.set(this.flags);
    if (this.elsewhere.has(word)) flags[words.length - 1] = ELSEWHERE;
    for (let item = 0; item < words.length; item++) if (words[item] === word) flags[item] = (flags[item] | SAID) & ~DUE;
    this.flags = flags;
    this.rows.push(row);
    this.sentenceOf.push(this.sentence);
  }
}

/** A batch of queries and what each can see, as padded arrays. */
export interface Layout {
  /** B, T and M. */
  readonly shape: readonly [number, number, number];
  /** The query in each of the B × T places, or -1. */
  readonly queries: Int32Array;
  /** The place of each of the N queries. */
  readonly places: Int32Array;
  /** The memory's row for each of the B × M items, or -1. */
  readonly items: Int32Array;
  /** [N, M] for each relation: 1 where it holds. The first is that of a keyword that is due. */
  readonly relations: readonly Float32Array[];
  /** [N, M]: 0 for what a query can see, and so low elsewhere that no attention is left for it. */
  readonly hidden: Float32Array;
}

/** @param views for each story, its flags at the time of each of its queries */
export function layOut(recalls: readonly Recall[], views: readonly (readonly Uint8Array[])[]): Layout {
  const depth = Math.max(...views.map(({ length }) => length));
  const width = Math.max(...recalls.map(({ rows }) => rows.length));
  const count = views.reduce((sum, { length }) => sum + length, 0);
  const queries = new Int32Array(recalls.length * depth).fill(-1);
  const places = new Int32Array(count);
  const items = new Int32Array(recalls.length * width).fill(-1);
  const relations = Array.from({ length: RELATIONS }, () => new Float32Array(count * width));
  const hidden = new Float32Array(count * width);
  let query = 0;
  recalls.forEach(({ rows }, story) => {
    items.set(rows, story * width);
    views[story].forEach((flags, time) => {
      places[query] = story * depth + time;
      queries[places[query]] = query;
      const start = query++ * width;
      hidden.fill(-1e9, start + flags.length, start + width);
      for (let item = 0; item < flags.length; item++) {
        for (let bits = flags[item], r = 0; bits; bits >>= 1, r++) relations[r][start + item] = bits & 1;
      }
    });
  });
  return { shape: [recalls.length, depth, width], queries, places, items, relations, hidden };
}
