import { encodeTensors, Random } from '@graphd/nn';
import { registerOnnxBackend } from '@graphd/tfjs-backend-onnx';
import * as tf from '@tensorflow/tfjs';
import { expectClose } from '../../../test/support/numeric';
import { prepareStory, presets, StoryModel } from '../src';
import { asPaper, fit, stories } from './support';

const greedy = {
  temperature: 0,
  plannerTemperature: 0,
  latentTemperature: 0,
  graphTemperature: 0,
  lengthTemperature: 0,
};
const titles = stories.map(({ title }) => title);
const texts = (written) => written.map(({ text }) => text);
let model, leaked;

beforeAll(async () => {
  registerOnnxBackend({ threads: 1 });
  await tf.setBackend('onnx');
  model = await StoryModel.create(stories, presets.tiny, { hashes: ['abc'] });
  const before = tf.memory().numTensors;
  fit(model, stories, 150);
  leaked = tf.memory().numTensors - before;
});

test('a tiny model memorises ten stories, and writes them back from their titles', async () => {
  const written = await model.generate(titles, greedy);
  expect(written.map(({ sentences }) => sentences)).toEqual(stories.map(({ sentences }) => sentences));
  expect(written.map(({ keywords }) => keywords)).toEqual(stories.map((story) => prepareStory(story).keywords));
});

test("so does the paper's model", async () => {
  const plain = await StoryModel.create(stories, { ...presets.tiny, ...asPaper });
  fit(plain, stories, 200);
  expect(texts(await plain.generate(titles, greedy))).toEqual(stories.map(({ sentences }) => sentences.join(' ')));
});

test('no tensor leaks from 150 steps, from writing or from a diagnosis', async () => {
  expect(leaked).toBe(0);
  const before = tf.memory().numTensors;
  await model.generate(titles);
  const { perplexityBound, wordPerplexity, latents } = await model.diagnose(
    stories.map((story) => model.encode(story)),
  );
  expect(tf.memory().numTensors).toBe(before);
  expect(wordPerplexity).toBeLessThan(1.1);
  expect(perplexityBound).toBeGreaterThan(wordPerplexity);
  expect([latents.content.size, latents.graph.size]).toEqual([8, 4]);
});

test('a story depends on the seed, its title and its sample number, never on its batch', async () => {
  const hot = { temperature: 6, plannerTemperature: 6 };
  const together = await model.generate(['Rain', 'Soup', 'Rain', 'Unheard Of'], hot);
  expect(await model.generate(['Rain', 'Soup', 'Rain', 'Unheard Of'], { ...hot, batchSize: 1 })).toEqual(together);
  expect(await model.generate([{ title: 'Rain', sample: 1 }], hot)).toEqual([together[2]]);
  expect(together[2].text).not.toBe(together[0].text);
  expect(texts(await model.generate(['Rain'], { ...hot, seed: 1 }))).not.toEqual([together[0].text]);
  expect(together[3].unknownWords).toEqual(['unheard', 'of']);
});

test('no mark is ever written, and no sentence comes twice', async () => {
  for (const { text, sentences } of await model.generate(titles.map((title) => ({ title, sentences: 12 })))) {
    expect(text).not.toMatch(/[<>]/);
    expect(new Set(sentences).size).toBe(12);
  }
});

test('slips are held back even at a high temperature', async () => {
  const slips = async (slipPenalty) => {
    const sentences = (await model.generate(titles, { temperature: 4, drafts: 1, slipPenalty })).flatMap(
      (story) => story.sentences,
    );
    return sentences.filter((sentence) => /\w$/.test(sentence)).length;
  };
  expect(await slips(0)).toBeGreaterThan(0);
  expect(await slips(100)).toBe(0);
});

test('given keywords, graph and opening are kept, and gaps are planned', async () => {
  const edges = [
    ['k0', 's0', 1],
    ['k0', 's2', 1],
  ];
  const [planned, linked, continued] = await model.generate(
    [
      { title: 'Soup', keywords: [null, 'Zorblax', ''] },
      { title: 'Rain', edges },
      { title: 'The Kite', keywords: prepareStory(stories[0]).keywords, opening: ['DAN bought a red kite.'] },
    ],
    greedy,
  );
  expect(planned.keywords.slice(0, 3)).toEqual([
    prepareStory(stories[1]).keywords[0],
    'Zorblax',
    expect.stringMatching(/\w/),
  ]);
  expect(planned.unknownWords).toEqual(['zorblax']);
  expect(linked.edges).toEqual(edges);
  expect(continued.sentences).toEqual(['DAN bought a red kite.', 'The wind took the kite away.']);
});

test("a story's own graph and keywords give that story back", async () => {
  const options = { drafts: 3, plannerDrafts: 2, temperature: 1.5 };
  const written = await model.generate(titles, options);
  const again = await model.generate(
    written.map(({ title, keywords, edges }, i) => ({ title, edges, ...(i % 2 && { keywords }) })),
    options,
  );
  expect(again.map(({ keywords }) => keywords)).toEqual(written.map(({ keywords }) => keywords));
  const whole = written.filter(({ sentences }) => sentences.length === 4);
  expect(whole.length).toBeGreaterThan(0);
  expect(again).toEqual(expect.arrayContaining(whole));
});

test('a phrase is written whole, a keyword that an opening lacks comes after it, and punctuation is not planned', async () => {
  const [phrase, opened] = await model.generate(
    [
      { title: 'The Kite', keywords: ['big red kite'] },
      { title: 'Soup', opening: ["Mia can't cook."], keywords: ['pizza'] },
    ],
    greedy,
  );
  expect(phrase.text).toContain('big red kite');
  expect(opened.keywords.slice(0, 2)).toEqual(['cook', 'pizza']);
  const plans = await model.generate(Array(20).fill('(?!)'), { plannerTemperature: 3 });
  expect(plans.flatMap(({ keywords }) => keywords).filter((keyword) => '(?!)'.includes(keyword))).toEqual([]);
});

test.each([
  [{ title: ' ' }, {}, 'title: it is blank'],
  [{ title: 'a', keyword: [] }, {}, 'keyword'],
  [{ title: 'a', sentences: 1e6 }, {}, 'sentences'],
  [{ title: 'a', sentences: 1, opening: ['One.', 'Two.'] }, {}, 'The opening has 2 sentences'],
  [{ title: 'a', sentences: 2, edges: [['k0', 's2', 1]] }, {}, 's2'],
  ['a', { temperature: -1 }, 'temperature'],
])('%j with %j is refused', async (request, options, message) => {
  await expect(model.generate([request], options)).rejects.toThrow(message);
});

test('a saved model, whole or in 8 bits, writes the same stories', async () => {
  const [whole, small] = [await model.save(), await model.save({ int8: true })];
  expect(small.length).toBeLessThan(0.35 * whole.length);
  expect(await (await StoryModel.load(whole)).generate(titles)).toEqual(await model.generate(titles));
  const loaded = await StoryModel.load(small);
  expect(texts(await loaded.generate(titles, greedy))).toEqual(texts(await model.generate(titles, greedy)));
  expect([loaded.trainedOn('abc'), loaded.trainedOn('ab')]).toEqual([true, false]);
});

test('a description that leaves a weight unused is refused', async () => {
  const description = { ...model.describe(), config: { ...model.config, planLengths: false } };
  const tensors = await model.weights.read();
  expect(() => StoryModel.restore(description, tensors)).toThrow('no place for the weight');
});

test('a newer format, a foreign file and missing weights are refused by name', async () => {
  const file = (metadata) => Buffer.concat(encodeTensors({ tensors: new Map(), metadata }));
  await expect(StoryModel.load(file({ graphd: JSON.stringify({ format: 2 }) }))).rejects.toThrow('format 2');
  await expect(StoryModel.load(file({}))).rejects.toThrow('not a GraphD-CVAE model');
  await expect(StoryModel.load(file({ graphd: JSON.stringify(model.describe()) }))).rejects.toThrow(
    'lack "planner/embeddings"',
  );
});

test('starting from a model keeps what it knew, and makes room for new words and longer stories', async () => {
  const long = {
    title: 'Quux',
    sentences: ['elks', 'owls', 'eels', 'yaks', 'emus', 'gnus'].map((n) => `Quux met the ${n}.`),
  };
  const grown = await StoryModel.create([long], model.config, { init: model });
  const words = (of) =>
    of.writer.loss(
      stories.map((story) => of.encode(story)),
      { random: new Random(0), training: false },
    ).terms.words;
  expectClose(words(grown), words(model), 0.1);
  expect(grown.trainedOn('abc')).toBe(true);
  fit(grown, [long], 120);
  expect((await grown.generate(['Quux'], { ...greedy, noRepeatNgram: 0 }))[0].sentences).toEqual(long.sentences);
});

test('the caps say what they cut', async () => {
  const capped = await StoryModel.create(stories, { ...presets.tiny, maxSentences: 2, maxWords: 4 });
  const { sentences, keywords, cut } = capped.encode(stories[3]);
  expect([sentences.map(({ length }) => length), keywords.length]).toEqual([[4, 4], 2]);
  expect(cut).toEqual({ sentences: 2, words: 1 + 1 + 6 + 3, keywords: 0 });
});
