// The search for one sentence of one document. It knows no tensors.

/** A sentence as far as it has got. Drafts never change, so a readout may key what it remembers by them. */
export interface Draft {
  readonly document: number;
  readonly words: readonly number[];
  readonly score: number;
}

/** A word that a draft might take next, and the score that it would then have. */
export interface Offer {
  readonly draft: Draft;
  readonly word: number;
  readonly score: number;
}

/** How many words a draft offers while the beam is full. */
const BREADTH = 3;
/** A draft this many nats behind the best seldom wins, and is not worth its time. */
const HOPELESS = 5;

/** Keeps the best few drafts, word by word. Each that ends uses up a place. */
export class Beam {
  drafts: Draft[];
  /** Each draft less its last word. Drafts do not hold these themselves, so that old ones can be collected. */
  parents: (Draft | undefined)[];
  /** The ended draft with the best mean score for each word. */
  best?: { readonly draft: Draft; readonly mean: number };

  constructor(
    document: number,
    sentenceBefore: Draft | undefined,
    private places: number,
  ) {
    this.drafts = [{ document, words: [], score: 0 }];
    this.parents = [sentenceBefore];
  }

  /** How many words each draft should offer. */
  get breadth(): number {
    return Math.min(this.places, Math.max(BREADTH, Math.ceil(this.places / this.drafts.length)));
  }

  advance(offers: Offer[], endId: number): void {
    this.drafts = [];
    this.parents = [];
    for (const { draft, word, score } of offers.sort((a, b) => b.score - a.score).slice(0, this.places)) {
      if (score < offers[0].score - HOPELESS) break;
      if (word !== endId) {
        this.drafts.push({ document: draft.document, words: [...draft.words, word], score });
        this.parents.push(draft);
        continue;
      }
      this.places--;
      const mean = score / (draft.words.length + 1);
      if (!this.best || mean > this.best.mean) this.best = { draft, mean };
    }
  }
}
