import { checkOptions, checkTexts } from './checks';
import { encode } from './corpus';
import { newColumns, ratioTally, sign, sum, tokenSettings, type Score, type Tally } from './score';
import type { TokenOptions } from './tokenizers';

export interface CoverageScore extends Score {
  readonly covered: number;
  readonly total: number;
  /** For each text, the keywords that it lacks. */
  readonly missing: string[][];
}

function contains(text: Int32Array, phrase: Int32Array): boolean {
  return text.some((_, start) => phrase.every((id, i) => text[start + i] === id));
}

export function coverageTally(
  texts: readonly string[],
  keywordLists: readonly (readonly string[])[],
  options: TokenOptions,
): Tally & { missing: string[][]; found: boolean[][] } {
  checkOptions(options, ['tokenize', 'lowercase']);
  checkTexts('texts', texts);
  const isList = (list: unknown) => Array.isArray(list) && list.every((keyword) => typeof keyword === 'string');
  if (keywordLists?.length !== texts.length || !Array.isArray(keywordLists) || !keywordLists.every(isList)) {
    throw new TypeError(`keywordLists must hold one list of strings for each of the ${texts.length} texts.`);
  }
  const corpus = encode([...texts, ...keywordLists.flat()], options);
  let next = texts.length;
  const [covered, totals] = newColumns(2, texts.length);
  const found = texts.map((): boolean[] => []);
  const missing = keywordLists.map((keywords: readonly string[], text) =>
    keywords.filter(() => {
      const phrase = corpus.idsOf(next++);
      if (phrase.length === 0) return false;
      const isFound = contains(corpus.idsOf(text), phrase);
      found[text].push(isFound);
      totals[text]++;
      if (isFound) covered[text]++;
      return !isFound;
    }),
  );
  return { ...ratioTally(covered, totals, sign('Coverage', tokenSettings(options))), missing, found };
}

/**
 * The percentage of all keywords that appear in their own text, as whole tokens and unstemmed: the storyline usage
 * rate of Yao et al. 2019. A keyword may be a phrase. Blank keywords are not counted; with none left the score is 0.
 * @example
 * keywordCoverage(['The kite fell.'], [['kite', 'wind']]).score; // 50
 */
export function keywordCoverage(
  texts: readonly string[],
  keywordLists: readonly (readonly string[])[],
  options: TokenOptions = {},
): CoverageScore {
  const { score, signature, columns, missing } = coverageTally(texts, keywordLists, options);
  const [covered, total] = columns.map(sum);
  return { score, covered, total, missing, signature };
}
