import { evaluate as evaluateModel, formatEvaluation, storyLine } from '@graphd/experiments';
import { withBackend } from '../backend';
import { generateOptions, openModel, SHIPPED } from '../model';
import type { WritingFlags } from '../options';
import { print, save, say } from '../output';
import { checkOutput } from '../overwrite';
import { readStorySets, type StorySetFlags } from '../story-sets';

interface EvaluateFlags extends WritingFlags, StorySetFlags {
  readonly sentences?: number;
  readonly diagnose?: number;
  readonly stories?: string;
}

export async function evaluate(flags: EvaluateFlags): Promise<void> {
  const { run, sentences, diagnose } = flags;
  if (flags.stories !== undefined) checkOutput(flags.stories, 'stories', [run, flags.test, flags.train]);
  await withBackend(flags, 'generate', async () => {
    const model = await openModel(run, flags);
    const sets = await readStorySets([run], flags);
    if (!sets)
      throw new Error(
        `${run === SHIPPED ? 'The shipped model' : run} has no test stories of its own. Give --test FILE.`,
      );
    const { test } = sets;
    const train = sets.trainOf([model]);

    say(`Writing a story for each of ${test.length} titles.`);
    const options = { name: run, train, sentences, diagnose, generation: generateOptions(flags) };
    const { evaluation, stories } = await evaluateModel(model, test, options);
    const puzzled = stories.filter(({ unknownWords }) => unknownWords.length > 0);
    if (puzzled.length > 0) {
      say(
        `Titles with a word that the model does not know, such as "${puzzled[0].unknownWords[0]}": ${puzzled.length}.`,
      );
    }
    if (evaluation.testInTrain > 0) {
      say(`Warning: the model was trained on ${evaluation.testInTrain} of these ${test.length} test stories.`);
    }
    for (const warning of evaluation.comparison.warnings) say(`Warning: ${warning}`);
    print(flags.json ? `${JSON.stringify(evaluation)}\n` : formatEvaluation(evaluation));
    if (flags.stories !== undefined) await save(flags.stories, stories.map(storyLine).join(''));
  });
}
