import * as tf from '@tensorflow/tfjs';
import { expectClose } from '../../../test/support/numeric';
import {
  chooseWord,
  decode,
  Dense,
  HierarchicalDecoder,
  logitsReadout,
  Random,
  takeRows,
  uniformInitializer,
  Weights,
} from '../src';

const [START, END] = [0, 1];
let decoder, output, embed;

beforeAll(async () => {
  await tf.setBackend('cpu');
  const weights = new Weights(uniformInitializer(5, 1));
  const table = weights.add('table', [9, 3]);
  decoder = new HierarchicalDecoder(weights, {
    embeddingSize: 3,
    hiddenSize: 5,
    conditioningSize: 2,
    startId: START,
    endId: END,
  });
  output = new Dense(weights.scope('output'), 5, 9);
  embed = (ids) => takeRows(table, ids);
});

const noise = (ids, name, rows, width) =>
  tf.tensor2d(
    ids.flatMap((id) => [...new Random(name, id).normals(rows * width)]),
    [ids.length * rows, width],
  );
const inputs = (ids) => ({ embed, start: noise(ids, 'start', 1, 5), conditioning: noise(ids, 'conditioning', 4, 2) });
const write = (ids, request = {}, options = {}, given = inputs(ids)) =>
  decode(
    decoder,
    ids.map((id) => ({ random: new Random(id), maxSentences: 4, ...request })),
    { ...given, readout: logitsReadout((states) => output.apply(states)), maxWords: 6, ...options },
  );

test('greedy writing takes the words that teacher forcing ranks first', async () => {
  const ids = [1, 2, 3];
  const documents = await write(ids, { minSentences: 4 });
  const { states, targets, inputs: read } = decoder.read(documents, inputs(ids));
  let position = 0;
  output
    .apply(states)
    .arraySync()
    .forEach((logits, row) => {
      position = read[row] === START ? 0 : position + 1;
      const allowed = logits.map((logit, id) => (id === START || (id === END && position === 0) ? -Infinity : logit));
      expect(targets[row]).toBe(position === 6 ? END : allowed.indexOf(Math.max(...allowed)));
    });
});

test('a document, read or sampled, does not depend on its batch, and nothing leaks', async () => {
  const ids = [1, 2, 3, 4, 5, 6];
  const given = inputs(ids);
  const before = tf.memory().numTensors;
  const together = await write(ids, {}, { temperature: 1 }, given);
  expect(tf.memory().numTensors).toBe(before);
  expect(new Set(together.map(({ length }) => length)).size).toBeGreaterThan(1);
  for (const [i, id] of ids.entries()) expect(await write([id], {}, { temperature: 1 })).toEqual([together[i]]);

  const read = (documents, start) =>
    decoder.read(documents, { embed, start, conditioning: tf.ones([documents.flat().length, 2]) });
  const all = read(together, given.start);
  const alone = together.map((document, i) => read([document], takeRows(given.start, [i])));
  expectClose(all.states, tf.concat(alone.map(({ states }) => states)));
  expectClose(all.stopLosses, tf.concat(alone.map(({ stopLosses }) => stopLosses)));
});

test('the best of several drafts is likelier than one draw, and still independent of the batch', async () => {
  const ids = Array.from({ length: 20 }, (_, id) => id);
  const meanLogChance = (documents) => {
    const { states, targets } = decoder.read(documents, inputs(ids));
    const logChances = tf.logSoftmax(output.apply(states)).arraySync();
    return targets.reduce((sum, target, row) => sum + logChances[row][target], 0) / targets.length;
  };
  const draw = (some, drafts) => write(some, { minSentences: 4 }, { temperature: 1, drafts });
  const best = await draw(ids, 6);
  expect(meanLogChance(best)).toBeGreaterThan(meanLogChance(await draw(ids, 1)) + 0.2);
  expect(await draw([7], 6)).toEqual([best[7]]);
});

test('a beam with room for them all finds the best sentence of up to two words, bonus included', async () => {
  const words = [2, 3, 4, 5, 6];
  const sentences = words.flatMap((first) => [[first], ...words.map((second) => [first, second])]);
  const draftBonus = (written, word) => (written.at(-1).length === 0 && word === 5 ? 0.5 : 0);
  const request = { maxSentences: 1, penalties: () => new Map([7, 8].map((id) => [id, Infinity])), draftBonus };
  for (const id of [1, 2, 3, 4, 5]) {
    const given = { ...inputs([id]), conditioning: tf.ones([1, 2]) };
    const means = sentences.map((sentence) => {
      const logChances = tf.logSoftmax(output.apply(decoder.read([[sentence]], given).states)).arraySync();
      // The end that `maxWords` forces costs nothing.
      const chosen = [...sentence, END].slice(0, 2).map((word, row) => logChances[row][word]);
      return (chosen[0] + chosen[1] + draftBonus([[]], sentence[0])) / (sentence.length + 1);
    });
    const best = sentences[means.indexOf(Math.max(...means))];
    expect(await write([id], request, { drafts: 40, maxWords: 2 }, given)).toEqual([[best]]);
  }
});

test('a prefix is kept, its gaps are filled, and a banned word never comes', async () => {
  const request = {
    prefix: [
      [7, 8, END],
      [null, 4, null],
    ],
    penalties: () =>
      new Map([
        [2, Infinity],
        [3, Infinity],
      ]),
  };
  for (const document of await write([1, 2, 3, 4], request, { temperature: 2, topK: 2 })) {
    expect(document[0]).toEqual([7, 8]);
    expect(document[1].slice(0, 3)).toEqual([expect.any(Number), 4, expect.any(Number)]);
    expect(document.flat().filter((id) => id < 4)).toEqual([]);
  }
});

test.each([
  [{ temperature: 0 }, [0, 1, 0, 0]],
  [{ temperature: 1 }, [0.1, 0.4, 0.3, 0.2]],
  [{ temperature: 0.5 }, [1 / 30, 16 / 30, 9 / 30, 4 / 30]],
  [{ temperature: 1, topK: 2, bonus: (id) => Math.log(id) }, [0, 0.4, 0.6, 0]],
  [{ temperature: 0.5, untempered: 1 }, [0.6 / 14, 0.4, 5.4 / 14, 2.4 / 14]],
  [{ temperature: 1, topK: 2, untempered: 2 }, [0, 0.7, 0.3, 0]],
  [{ temperature: 1, topK: 2 }, [0, 4 / 7, 3 / 7, 0]],
  [{ temperature: 1, topP: 0.75 }, [0, 4 / 9, 3 / 9, 2 / 9]],
])('%j draws each word as often as it should', (sampling, expected) => {
  const [candidates, random] = [{ ids: [0, 1, 2, 3], scores: [0.1, 0.4, 0.3, 0.2].map(Math.log) }, new Random(0)];
  const shares = [0, 0, 0, 0];
  for (let i = 0; i < 10000; i++) shares[chooseWord(candidates, sampling, random)] += 1 / 10000;
  expectClose(shares, expected, 0.012);
});

test('an untempered end mark stays rare when topK leaves out most of its rivals', async () => {
  // Unnormalised logits: the end has a tenth of the mass, and 180 other words share the rest.
  const logits = Array.from({ length: 182 }, (_, id) => (id === START ? -99 : id === END ? Math.log(20) : 0));
  const readout = logitsReadout((states) => tf.tile(tf.tensor2d([logits]), [states.shape[0], 1]));
  const ids = Array.from({ length: 400 }, (_, id) => id);
  const documents = await write(ids, { maxSentences: 1 }, { readout, temperature: 0.5, topK: 3, untempered: END });
  const share = documents.filter(([sentence]) => sentence.length === 1).length / ids.length;
  expect(Math.abs(share - 0.1)).toBeLessThan(0.04);
});

test('a small change to the scores seldom changes a draw', () => {
  const ids = Array.from({ length: 1000 }, (_, id) => id);
  const nudged = [...new Random('nudge').normals(1000)].map((noise, id) => 0.05 * noise + id / 10_000);
  const draw = (scores, seed) => chooseWord({ ids, scores }, { temperature: 1 }, new Random(seed));
  const same = ids.slice(0, 200).filter((seed) => draw(nudged, seed) === draw(Array(1000).fill(0), seed));
  expect(same.length).toBeGreaterThan(180);
});

test('bad settings are named', async () => {
  await expect(write([1], {}, { temperature: -1 })).rejects.toThrow('temperature is -1');
  await expect(write([1], {}, { topP: 0 })).rejects.toThrow('topP is 0');
  await expect(write([1], { maxSentences: 0 })).rejects.toThrow('maxSentences');
});
