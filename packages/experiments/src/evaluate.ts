import { storyHash } from '@graphd/corpus';
import { compareSystems, coverageByPosition, formatComparison, keywordCoverage } from '@graphd/metrics';
import { novelty, repetitionByPosition } from '@graphd/metrics';
import type { Comparison, NoveltyScore, Table1Row } from '@graphd/metrics';
import { edgeF1, storyEdges } from '@graphd/story-graph';
import { sampleOf, textOf } from './data';
import type { GenerateOptions, Model, Story, WrittenStory } from './system';

const VERSION = 1;

export interface EvaluateOptions {
  /** Labels the row. @defaultValue 'model' */
  readonly name?: string;
  /** The training stories, for n-gram novelty. */
  readonly train?: readonly Story[];
  /** The seed, the batch size and any decoding settings. */
  readonly generation?: GenerateOptions;
  /** Gives every story this many sentences. @defaultValue the model decides */
  readonly sentences?: number;
  /** On how many test stories to measure the diagnostics. @defaultValue 1000 */
  readonly diagnose?: number;
}

/** Every share is a percentage. */
export interface Evaluation extends Table1Row {
  readonly version: number;
  readonly stories: number;
  /** The row again, with confidence intervals and warnings. */
  readonly comparison: Comparison;
  /** The planned keywords that their story uses. Absent if none were planned. */
  readonly keywordCoverage?: number;
  /** F1 between the planned edges and those rebuilt from the stories, pooled. Absent if none were planned. */
  readonly graphFidelity?: number;
  /** For each fifth of a story: its trigrams that the story has had before, the same for the test stories, and coverage. */
  readonly byPosition: {
    readonly repetition: number[];
    readonly referenceRepetition: number[];
    readonly keywordCoverage?: number[];
  };
  /** The stories that equal a training story. */
  readonly copied: number;
  /** The 1- to 4-grams that no training story has. Absent without `train`. */
  readonly novelty?: NoveltyScore['byOrder'];
  /** How many of the test stories the model was trained on. */
  readonly testInTrain: number;
  /** The model's own figures. Unlike all else here, they come from reading the test stories. */
  readonly diagnostics?: { readonly stories: number };
}

function graphFidelity(stories: readonly WrittenStory[]): number | undefined {
  const counts = stories.map((story) => edgeF1(story.edges, storyEdges(story)));
  const sum = (key: 'shared' | 'planned' | 'rebuilt'): number => counts.reduce((total, count) => total + count[key], 0);
  return sum('planned') > 0 ? (200 * sum('shared')) / (sum('planned') + sum('rebuilt')) : undefined;
}

/** Writes a story for each test title, from the title alone, and scores the text as it is printed. */
export async function evaluate(
  model: Model,
  test: readonly Story[],
  { name = 'model', train, generation = {}, sentences, diagnose = 1000 }: EvaluateOptions = {},
): Promise<{ evaluation: Evaluation; stories: WrittenStory[] }> {
  const stories = await model.generate(
    test.map(({ title }) => ({ title, sentences })),
    generation,
  );
  const texts = stories.map(({ text }) => text);
  const references = test.map(textOf);
  const comparison = compareSystems([{ name, samples: texts }], references);
  const plans = stories.map(({ keywords }) => keywords);
  const coverage = keywordCoverage(texts, plans);
  const countKnown = (list: readonly Story[]): number =>
    list.filter((story) => model.trainedOn(storyHash(story))).length;
  const examples = sampleOf(test, diagnose).map((story) => model.encode(story));
  const diagnostics = examples.length > 0 ? await model.diagnose?.(examples) : undefined;

  const evaluation = {
    version: VERSION,
    ...comparison.systems[0].table1!,
    stories: stories.length,
    keywordCoverage: coverage.total > 0 ? coverage.score : undefined,
    graphFidelity: graphFidelity(stories),
    byPosition: {
      repetition: repetitionByPosition(texts).scores,
      referenceRepetition: repetitionByPosition(references).scores,
      keywordCoverage: coverage.total > 0 ? coverageByPosition(texts, plans).scores : undefined,
    },
    copied: (100 * countKnown(stories)) / stories.length,
    novelty: train && novelty(texts, train.map(textOf)).byOrder,
    testInTrain: countKnown(test),
    diagnostics: diagnostics && { stories: examples.length, ...diagnostics },
    comparison,
  };
  return { evaluation, stories };
}

/** Each number in a nest of objects, under its keys as words. */
function figuresOf(value: unknown, label = ''): string[] {
  if (typeof value === 'number') return [`  ${label.trim()}: ${Number(value.toFixed(2))}`];
  const words = (key: string): string => key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  const entries = typeof value === 'object' ? Object.entries(value ?? {}) : [];
  return entries.flatMap(([key, inner]) => figuresOf(inner, `${label} ${words(key)}`));
}

/** The evaluation as text for a terminal. */
export function formatEvaluation(evaluation: Evaluation): string {
  const { comparison, keywordCoverage, graphFidelity, byPosition, copied, novelty, diagnostics } = evaluation;
  const percent = (value: number): string => `${value.toFixed(2)}%`;
  const list = (values: readonly number[]): string => values.map(percent).join(', ');
  const { stories, ...figures } = diagnostics ?? {};
  const lines = [
    formatComparison(comparison),
    keywordCoverage !== undefined && `Planned keywords used: ${percent(keywordCoverage)}`,
    byPosition.keywordCoverage && `  in each fifth of the plan: ${list(byPosition.keywordCoverage)}`,
    graphFidelity !== undefined && `Graph fidelity (F1 of planned and rebuilt edges): ${percent(graphFidelity)}`,
    `Repeated trigrams in each fifth of a story: ${list(byPosition.repetition)}`,
    `  in the test stories: ${list(byPosition.referenceRepetition)}`,
    `Copies of a training story: ${percent(copied)}`,
    novelty && `New 1- to 4-grams: ${list(novelty)}`,
    diagnostics && `\nDiagnostics, from reading ${stories} test stories with their true keywords:`,
    ...figuresOf(figures),
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}
