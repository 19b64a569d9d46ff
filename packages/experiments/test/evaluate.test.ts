import * as tf from '@tensorflow/tfjs-core';
import { storyHash } from '@graphd/corpus';
import { storedInitializer, Weights } from '@graphd/nn';
import { evaluate, loadModel } from '../src';
import { corpus, newFolder, readLog, train } from './setup';

test('nothing of a test story but its title reaches the stories that are written', async () => {
  const run = newFolder();
  await train(run, { stories: corpus.slice(8) });
  const model = await loadModel(run);
  const generate = jest.spyOn(model, 'generate');
  const test = corpus.slice(0, 8);
  const secret = { sentences: ['A dog ran.', 'The dog slept.'], keywords: ['dog'], edges: [['k0', 's1', 1]] };

  const honest = await evaluate(model, test);
  const swapped = await evaluate(
    model,
    test.map(({ title }) => ({ title, ...secret })),
  );

  expect(swapped.stories).toEqual(honest.stories);
  expect(generate.mock.calls[1][0]).toEqual(test.map(({ title }) => ({ title })));
  expect(honest.evaluation).toMatchObject({ stories: 8, testInTrain: 0, diagnostics: { stories: 8 } });

  const { stories } = await evaluate(model, test, { sentences: 7, diagnose: 0 });
  expect(stories.map(({ sentences }) => sentences.length)).toEqual(Array(8).fill(7));
});

test('the report counts keywords, edges, copies and leaks', async () => {
  const story = (title, sentences, keywords, edges) => ({
    title,
    sentences,
    text: sentences.join(' '),
    keywords,
    edges,
  });
  const written = [
    story(
      'A',
      ['Kites fly.', 'Rain fell.'],
      ['kites', 'sun'],
      [
        ['k0', 's0', 1],
        ['k1', 's1', 1],
      ],
    ),
    story('B', ['Dogs bark.', 'Dogs run.'], ['dogs'], [['k0', 's0', 1]]),
  ];
  const model = { generate: async () => written, trainedOn: (hash) => hash === storyHash(written[1]) };

  const { evaluation } = await evaluate(model, written, { train: [written[1]], diagnose: 0 });

  // By hand: 2 of 3 keywords are used. 3 edges are planned, 1 + 3 rebuilt and 2 shared. 4 of 12 words are new.
  expect(evaluation).toMatchObject({
    bleu: Array(4).fill(expect.closeTo(100)),
    keywordCoverage: expect.closeTo(200 / 3),
    graphFidelity: expect.closeTo(400 / 7),
    byPosition: { keywordCoverage: [0, 100, 100, 0, 0], repetition: [0, 0, 0, 0, 0] },
    copied: 50,
    testInTrain: 1,
  });
  expect(evaluation.novelty[0]).toBeCloseTo(100 / 3);
});

/** A system from outside the package. It learns how many sentences a story has, and repeats the title that often. */
function parrot(initializer) {
  const weights = new Weights(initializer);
  const length = weights.add('length', [1]);
  const write = ({ title }) => {
    const sentences = Array(Math.round(length.dataSync()[0])).fill(`${title}.`);
    return { title, sentences, text: sentences.join(' '), keywords: [], edges: [], unknownWords: [] };
  };
  const loss = (batch) => ({
    loss: tf.mean(tf.square(tf.sub(length, tf.tensor1d(batch.map(({ words }) => words))))),
    terms: {},
    tokens: 1,
  });
  return {
    ...{ config: {}, vocabulary: { size: 0 }, weights, writer: { weights, loss } },
    encode: ({ sentences }) => ({ words: sentences.length, cut: { sentences: 0, words: 0, keywords: 0 } }),
    generate: async (requests) => requests.map(write),
    trainedOn: () => false,
    describe: () => ({}),
    dispose: () => weights.dispose(),
  };
}

test('a system of your own trains, resumes and is scored', async () => {
  const restore = (_, tensors) => parrot(tensors && storedInitializer(tensors));
  const systems = { parrot: { configure: () => ({}), owns: () => false, create: async () => parrot(), restore } };
  const stories = corpus.map(({ title, sentences }) => ({ title, sentences: sentences.slice(0, 2) }));
  const options = { systems, system: 'parrot', stories, maxSteps: 40, config: { writer: { learningRate: 0.1 } } };
  const run = newFolder();
  await train(run, { ...options, stopWhen: ({ state }) => state.step === 5 });
  await train(run, options);

  const { evaluation } = await evaluate(await loadModel(run, { systems }), [
    { title: 'Tea', sentences: ['Tea. Tea.'] },
  ]);
  expect(evaluation.bleu[3]).toBeCloseTo(100);
  expect(readLog(run).filter((row) => 'loss' in row)).toHaveLength(40);
  await expect(loadModel(run)).rejects.toThrow('There is no model "parrot"');
});
