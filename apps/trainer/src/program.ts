// Each command is imported only when it runs, so that none waits for the others' libraries.
import type { Preset } from '@graphd/experiments';
import type { Format } from '@graphd/metrics';
import { Argument, Command, Option } from 'commander';
import { version } from '../package.json';
import {
  backendOptions,
  columnsOption,
  count,
  natural,
  option,
  pluginOption,
  positive,
  runOption,
  withOptions,
  writingOptions,
} from './options';
import { addStudioCommands } from './studio-commands';

export const program = new Command('graphd')
  .description('Writes stories from titles with GraphD-CVAE, and trains and scores such models.')
  .version(version)
  .showHelpAfterError('Add --help to see the options.');

function command(usage: string, description: string, options: Option[]): Command {
  return withOptions(program.command(usage).description(description), options);
}

const sentencesOption = option('--sentences <n>', 'how many sentences a story has (default: the model decides)', count);

command('generate [titles...]', 'write a story for each title', [
  new Option('--titles <file>', 'more titles, one a line'),
  new Option('--keywords <list>', 'the storyline, like kite,,tree; gaps are planned'),
  new Option('--graph <file>', 'JSON whose edges replace the planned graph'),
  new Option('--opening <text>', 'sentences to continue'),
  sentencesOption,
  option('--samples <n>', 'stories for each title', count).default(1),
  new Option('--json', 'print a JSON line a story'),
  new Option('--svg <file>', "save the story's graph; several are numbered"),
  ...writingOptions,
]).action(async (titles, flags) => (await import('./commands/generate')).generate(titles, flags));

command('train <corpus...>', 'train a model; the same command again resumes', [
  new Option('--out <run>', 'the run folder').makeOptionMandatory(),
  new Option('--valid <file>', 'stories to validate on (default: split the corpus 8:1:1)'),
  columnsOption,
  new Option(
    '--model <name>',
    'graphd-cvae (the default), key-cvae, d-cvae, hcvae, s2s, plan-and-write, draft-and-edit or hierarchical',
  ),
  pluginOption,
  new Option('--preset <name>', 'sizes and training settings').choices(['default', 'paper', 'tiny'] satisfies Preset[]),
  new Option('--config <file>', 'JSON with changes to the preset'),
  new Option('--init <run>', 'fine-tune a run folder, a model file or "shipped"'),
  new Option('--softmax <kind>', "in training (default: the preset's)").choices(['full', 'sampled']),
  option('--max-steps <n>', 'steps for the planner and for the writer, each', count),
  option('--max-minutes <n>', 'minutes for both together, across resumes', positive),
  option('--save-every <steps>', 'steps between checkpoints (default: every two minutes)', count),
  option('--seed <n>', 'decides first weights, batches and noise (default: 0)', natural),
  ...backendOptions,
]).action(async (corpus, flags) => (await import('./commands/train')).train(corpus, flags));

command('evaluate', 'write from test titles alone, and score the stories', [
  new Option('--test <file>', 'the test stories (default: those that the run held out)'),
  new Option('--train <file>', "the training stories, for n-gram novelty (default: the run's own)"),
  columnsOption,
  option('--limit <n>', 'use only the first n test stories', count),
  sentencesOption,
  option('--diagnose <n>', 'test stories to read for perplexity and KL (default: 1000)', natural),
  new Option('--stories <file>', 'save the written stories as JSON Lines'),
  new Option('--json', 'print the scores as JSON'),
  ...writingOptions,
]).action(async (flags) => (await import('./commands/evaluate')).evaluate(flags));

const formatOption = new Option('--format <name>', 'of the table')
  .choices(['table', 'markdown', 'latex', 'csv', 'json'] satisfies Format[])
  .default('table');

command('compare <systems...>', 'print Table 1 for runs, models and files of stories', [
  new Option('--test <file>', 'the test stories (default: those that the runs held out)'),
  new Option('--train <file>', "the training stories, for the floors (default: a run's own)"),
  columnsOption,
  option('--limit <n>', 'use only the first n test stories', count),
  formatOption,
  new Option('--json', 'the same as --format json').conflicts('format'),
  new Option('--baseline <name>', 'the row that the others are tested against (default: the first)'),
  option('--resamples <n>', 'for intervals and tests; 0 for none (default: 1000)', natural),
  ...writingOptions.filter((other) => other !== runOption),
]).action(async (systems, flags) => (await import('./commands/compare')).compare(systems, flags));

command('grid <config>', 'train and score every system of an experiment; the same command again resumes', [
  new Option('--out <folder>', 'for the runs and their scores'),
  option('--cell <n>', 'run only this cell, counted from 0', natural),
  new Option('--list', 'print each cell with its index, and run none'),
  formatOption,
  pluginOption,
  ...backendOptions,
]).action(async (config, flags) => (await import('./commands/grid')).grid(config, flags));

command('prepare <corpus...>', 'print a corpus as the trainer reads it, with keywords and edges', [
  columnsOption,
]).action(async (corpus, flags) => (await import('./commands/prepare')).prepare(corpus, flags));

command('export', "save a run's best model as one file", [
  runOption,
  pluginOption,
  new Option('--out <file>', 'the file to write').makeOptionMandatory(),
  new Option('--int8', 'round the matrices to 8 bits, for a quarter of the size'),
]).action(async (flags) => (await import('./commands/export')).exportModel(flags));

addStudioCommands(program);

command('doctor', 'say which backends start, on what, and how to mend the others', [
  new Option('--json', 'print the list as JSON'),
]).action(async (flags) => (await import('./commands/doctor')).doctor(flags));

command('setup', 'install a backend that does not come with graphd', [
  new Option('--libtensorflow <folder>', 'build against the include and lib in this folder (default: download 2.9.1)'),
])
  .addArgument(new Argument('<backend>', 'the backend').choices(['tensorflow']))
  .action(async (_, flags) => (await import('./commands/setup')).setup(flags));
