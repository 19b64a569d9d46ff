export { bleu, sentenceBleu, type BleuOptions, type BleuScore } from './bleu';
export { METRICS, TABLE1_METRICS, type MetricName } from './catalogue';
export { chrf, sentenceChrf, type ChrfOptions } from './chrf';
export { compareSystems } from './compare';
export type { CompareOptions, Comparison, Estimate, PairedResult, System, SystemResult } from './compare';
export { keywordCoverage, type CoverageScore } from './coverage';
export { distinct, entropy, expectationAdjustedDistinct, repetition } from './diversity';
export type {
  AdjustedDistinctOptions,
  DistinctOptions,
  DistinctScore,
  NgramOptions,
  RepetitionScore,
} from './diversity';
export { formatComparison, FORMATS, type Format } from './format';
export { msJaccard, type MsJaccardOptions, type MsJaccardScore } from './ms-jaccard';
export { novelty, type NoveltyScore } from './novelty';
export type { References, Samples } from './pairs';
export { coverageByPosition, repetitionByPosition, type PositionOptions, type PositionScores } from './position';
export type { Interval } from './resampling';
export { rougeL, rougeN, type RougeScore } from './rouge';
export type { Score } from './score';
export { selfBleu, type SelfBleuScore } from './self-bleu';
export { confidenceInterval, pairedTest, type SignificanceOptions } from './significance';
export { table1, type Table1Row } from './table1';
export { tokenize, type Tokenizer, type TokenOptions } from './tokenizers';
