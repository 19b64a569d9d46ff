import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadModel, loadPlugins, trainRun } from '../src';
import { cellsOf, Grid, parseGrid } from '../src/grid';
import { corpus, newFolder, readLog, train } from './setup';

const settings = { train: 'unread', preset: 'tiny', maxSteps: 2, limit: 3, systems: ['s2s'] };
const gridIn = (folder, changes = {}, stories = corpus) =>
  new Grid(folder, parseGrid({ ...settings, ...changes }), { stories });

test('cells run through the systems for each seed', () => {
  const cells = cellsOf(parseGrid({ ...settings, seeds: [0, 7], systems: ['s2s', { model: 'hcvae', name: 'plain' }] }));
  expect(cells.map(({ name }) => name)).toEqual(['s2s', 'plain', 's2s-seed7', 'plain-seed7']);
});

test.each([
  [{ systems: ['s2s', { model: 'hcvae', name: 'S2S' }] }, 'Two cells are named "S2S"'],
  [{ systems: [{ model: 's2s', name: '../up' }] }, 'cannot name a folder'],
  [{ valid: 'valid.csv' }, 'give "test" too'],
  [{ plugin: 'mine.mjs' }, 'no setting "plugin"'],
  [{ systems: ['gpt'] }, /cell gpt.*Choose from.*hierarchical/],
  [{ decoding: { plannerTopK: 3 } }, /cell s2s.*plannerTopK/],
  [{ scoring: { precision: 'int4' } }, /scoring.*precision/],
  [{ decoder: 'beam' }, 'no decoder "beam"'],
])('%j is refused before any training', async (changes, message) => {
  const check = async () => gridIn('unused', changes).check(gridIn('unused', changes).cells[0]);
  await expect(check()).rejects.toThrow(message);
});

test('a cell stays finished only while its settings, stories and files are the same', async () => {
  const folder = newFolder();
  const grid = gridIn(folder);
  const isFinished = async (other) => (await other.finished(other.cells[0])) !== undefined;
  await trainRun(grid.trainOptions(grid.cells[0]));
  await expect(grid.compare()).rejects.toThrow('s2s has not finished');
  await grid.score(grid.cells[0]);

  expect(await isFinished(gridIn(folder, { seeds: [0, 1], saveEvery: 5 }))).toBe(true);
  for (const changes of [{ maxSteps: 3 }, { limit: 2 }, { decoding: { topK: 2 } }])
    expect(await isFinished(gridIn(folder, changes))).toBe(false);
  expect(await isFinished(gridIn(folder, {}, corpus.slice(1)))).toBe(false);
  writeFileSync(join(folder, 's2s.jsonl'), '{"text": "Edited."}\n');
  expect(await isFinished(grid)).toBe(false);
});

test('scoring settings reach the evaluation, and changing them only scores again', async () => {
  const folder = newFolder();
  const grid = gridIn(folder, { systems: ['hcvae'], scoring: { precision: 'int8', batchSize: 2, diagnose: 1 } });
  await trainRun(grid.trainOptions(grid.cells[0]));
  expect(await grid.score(grid.cells[0])).toMatchObject({ stories: 3, diagnostics: { stories: 1 } });

  const own = gridIn(folder, { systems: [{ model: 'hcvae', scoring: { diagnose: 0 } }], scoring: { diagnose: 1 } });
  await own.check(own.cells[0]);
  expect(await own.finished(own.cells[0])).toBeUndefined();
  expect((await own.score(own.cells[0])).diagnostics).toBeUndefined();
});

test('a cell that has trained takes a longer budget, and no other change to how it trains', async () => {
  const folder = newFolder();
  const grid = gridIn(folder);
  await trainRun(grid.trainOptions(grid.cells[0]));
  const check = async (other) => other.check(other.cells[0]);

  await check(gridIn(folder, { maxSteps: 3, saveEvery: 1, decoding: { topK: 2 } }));
  for (const [changes, message] of [
    [{ maxSteps: 1 }, 'cannot change maxSteps from 2 to 1'],
    [{ maxMinutes: 5 }, 'cannot change maxMinutes from none to 5'],
    [{ maxSteps: 3, config: { writer: { learningRate: 0.5 } } }, 'cannot change writer.learningRate from 0.01 to 0.5'],
  ]) {
    await expect(check(gridIn(folder, changes))).rejects.toThrow(message);
  }
});

test('a floor is a run with nothing to train, and its model file loads alone', async () => {
  const { modelFile } = await train(newFolder(), { system: 'nearest-title', valid: corpus.slice(1, 2) });
  const [story] = await (await loadModel(modelFile)).generate([{ title: corpus[0].title }], {});
  expect(story.sentences).toEqual(corpus[0].sentences);
});

test('a fused writer trains on the best first model, resumes exactly, and keeps that model for good', async () => {
  const model = { embeddingSize: 8, encoderLayers: [[8, 2]], decoderLayers: [[8, 2]] };
  // So high a rate makes the first model worse as it goes on.
  const config = {
    model,
    training: { batchSize: 4, validateEvery: 1, validationSize: 4 },
    planner: { learningRate: 3 },
  };
  const options = {
    system: 'hierarchical',
    stories: corpus.slice(0, 8),
    valid: corpus.slice(8, 12),
    maxSteps: 3,
    config,
  };
  const [whole, broken] = [newFolder(), newFolder()];
  const { modelFile } = await train(whole, options);
  await train(broken, { ...options, stopWhen: ({ part }) => part === 'writer' });
  await train(broken, options);

  const log = readLog(whole);
  expect(log.at(-1).best.planner).toBeLessThan(3);
  expect(readFileSync(join(broken, 'model.safetensors')).equals(readFileSync(modelFile))).toBe(true);
  const saved = await loadModel(whole);
  const { loss } = saved.writer.loss(
    options.valid.map((story) => saved.encode(story)),
    { training: false },
  );
  const best = log.findLast((row) => row.part === 'writer' && row.best);
  expect((await loss.data())[0]).toBeCloseTo(best.validation.loss, 2);

  await train(whole, { ...options, maxSteps: 4 });
  expect(
    readLog(whole)
      .filter(({ step }) => step === 4)
      .map(({ part }) => part),
  ).toEqual(['writer', 'writer']);
});

test('a missing plugin is named', async () => {
  await expect(loadPlugins(['nowhere.mjs'])).rejects.toThrow('The plugin nowhere.mjs: There is no such file');
});
