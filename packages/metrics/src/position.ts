// Whether long texts get worse as they go on.
import { checkInteger, checkOptions, checkOrder, checkTexts } from './checks';
import { encode } from './corpus';
import { coverageTally } from './coverage';
import type { NgramOptions } from './diversity';
import { newColumns, percent, sign, tokenSettings } from './score';
import type { TokenOptions } from './tokenizers';

export interface PositionOptions {
  /** How many equal parts each text is cut into. @defaultValue 5 */
  readonly parts?: number;
}

export interface PositionScores {
  /** A percentage for each part, from first to last, pooled over the texts. 0 for a part with nothing to count. */
  readonly scores: number[];
  readonly signature: string;
}

/** For each part, the percentage of its items that are marked. An item belongs to the part that holds its middle. */
function shareByPart(lists: readonly (readonly boolean[])[], parts: number): number[] {
  checkInteger('parts', parts, 1, 1000);
  const [marked, totals] = newColumns(2, parts);
  for (const list of lists) {
    list.forEach((isMarked, i) => {
      const part = Math.floor(((i + 0.5) * parts) / list.length);
      totals[part]++;
      if (isMarked) marked[part]++;
    });
  }
  return Array.from(totals, (total, part) => percent(marked[part], total));
}

/**
 * The n-grams in each part of a text that the same text has had before. `n` is 3 by default. A text that loops nears
 * 100 in its last part.
 * @example
 * repetitionByPosition(['a b a b'], { n: 1, parts: 2 }).scores; // [0, 100]
 */
export function repetitionByPosition(
  texts: readonly string[],
  options: NgramOptions & PositionOptions = {},
): PositionScores {
  checkOptions(options, ['n', 'parts', 'tokenize', 'lowercase']);
  const { n = 3, parts = 5 } = options;
  checkTexts('texts', texts);
  checkOrder('n', n);
  const ngrams = encode(texts, options).ngrams(n);
  const repeats = texts.map((_, text) => {
    const seen = new Set<number>();
    return Array.from(ngrams.idsOf(text), (id) => seen.size === seen.add(id).size);
  });
  return {
    scores: shareByPart(repeats, parts),
    signature: sign(`Repetition-${n}`, { ...tokenSettings(options), parts }),
  };
}

/**
 * `keywordCoverage` for each part of the lists of keywords, which must be in the order of their texts. A keyword counts
 * wherever its text has it.
 * @example
 * coverageByPosition(['The kite fell.'], [['kite', 'wind']], { parts: 2 }).scores; // [100, 0]
 */
export function coverageByPosition(
  texts: readonly string[],
  keywordLists: readonly (readonly string[])[],
  options: TokenOptions & PositionOptions = {},
): PositionScores {
  checkOptions(options, ['parts', 'tokenize', 'lowercase']);
  const { parts = 5, ...tokens } = options;
  const { found } = coverageTally(texts, keywordLists, tokens);
  return { scores: shareByPart(found, parts), signature: sign('Coverage', { ...tokenSettings(options), parts }) };
}
