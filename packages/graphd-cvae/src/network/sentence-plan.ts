// Not in the paper, where the graph reaches the decoder only through `g`.
// Axes: B = stories, S = their sentences in all, E = embedding size.
import { Dense, SoftmaxLayer, sumRows, takeRows, type Weights } from '@graphd/nn';
import * as tf from '@tensorflow/tfjs-core';
import type { ModelConfig } from '../config';
import { conditionOffsets, type Setting } from './word-model';

/** The sums of embeddings that describe a sentence. */
const [TITLE, OWN, LINKED, NEXT] = [0, 1, 2, 3];
const SUMS = 4;
/** Sentences from this place on count as being at the same place. */
const LAST_PLACE = 7;

/** The lengths that a sentence can be planned to have, in tokens. Any other counts as the next one up, or the last. */
export const LENGTHS = [3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 20, 23, 26, 30, 35, 42, 50];

const lengthClass = (length: number): number => LENGTHS.findIndex((most) => Math.min(length, LENGTHS.at(-1)!) <= most);

type Described = Pick<Setting, 'conditions' | 'encoded' | 'links'>;

/** Tells each sentence its place, the title, z_c, its own keyword, all that are linked to it and to the next one. */
export class SentencePlan {
  private readonly dense: Dense;
  private readonly places: tf.Variable<tf.Rank.R2>;
  private readonly lengths?: { readonly table: tf.Variable<tf.Rank.R2>; readonly output: SoftmaxLayer };
  private readonly scale: number;

  constructor(weights: Weights, { embeddingSize, latentSize, planLengths, embeddingScale }: ModelConfig) {
    this.dense = new Dense(weights, SUMS * embeddingSize + latentSize, embeddingSize);
    this.places = weights.add('places', [LAST_PLACE + 1, embeddingSize]);
    this.scale = embeddingScale;
    if (!planLengths) return;
    this.lengths = {
      table: weights.add('lengths', [LENGTHS.length, embeddingSize]),
      output: new SoftmaxLayer(weights.scope('length'), { inputSize: embeddingSize, classes: LENGTHS.length }),
    };
  }

  /** The logit of each of `LENGTHS` for each sentence, if lengths are planned. */
  lengthLogits(setting: Described, z: tf.Tensor2D): tf.Tensor2D | undefined {
    return tf.tidy(() => this.lengths?.output.logits(this.describe(setting, z)));
  }

  /** Each sentence's conditioning, [S, E], given z_c, [B, Z], and the lengths to tell it; and -log p of `lengths`, [B]. */
  apply(
    setting: Described,
    z: tf.Tensor2D,
    lengths: readonly number[][],
    told = lengths,
  ): { conditioning: tf.Tensor2D; lengthLosses?: tf.Tensor1D } {
    return tf.tidy(() => {
      const described = this.describe(setting, z);
      if (!this.lengths) return { conditioning: described };
      const [classes, hints] = [lengths, told].map((each) => each.flat().map(lengthClass));
      const owners = lengths.flatMap((own, story) => own.map(() => story));
      return {
        conditioning: tf.add<tf.Tensor2D>(described, tf.mul(takeRows(this.lengths.table, hints), this.scale)),
        lengthLosses: sumRows(this.lengths.output.losses(described, classes), owners, lengths.length),
      };
    });
  }

  private describe({ conditions, encoded, links }: Described, z: tf.Tensor2D): tf.Tensor2D {
    const [owners, rows, sums, shares]: number[][] = [[], [], [], []];
    conditionOffsets(conditions).forEach((offset, story) => {
      const { title } = conditions[story];
      const firstKeyword = offset + title.length + 1;
      links[story].forEach(({ keywords }, i) => {
        const sentence = owners.push(story) - 1;
        const add = (sum: number, row: number, share = 1): void => {
          rows.push(row);
          sums.push(sentence * SUMS + sum);
          shares.push(share);
        };
        // The separator counts towards the mean, so that even an empty title has one.
        for (let row = offset; row < firstKeyword; row++) add(TITLE, row, 1 / (title.length + 1));
        if (keywords.includes(i)) add(OWN, firstKeyword + i);
        for (const keyword of keywords) add(LINKED, firstKeyword + keyword);
        for (const keyword of links[story][i + 1]?.keywords ?? []) add(NEXT, firstKeyword + keyword);
      });
    });
    return tf.tidy(() => {
      const terms = tf.mul<tf.Tensor2D>(takeRows(encoded.embeddings, rows), tf.tensor2d(shares, [shares.length, 1]));
      const described = tf.reshape<tf.Rank.R2>(sumRows(terms, sums, owners.length * SUMS), [owners.length, -1]); // [S, 4E]
      const places = links.flatMap((sentences) => sentences.map((_, i) => Math.min(i, LAST_PLACE)));
      const placed = tf.mul(takeRows(this.places, places), this.scale);
      return tf.tanh(tf.add<tf.Tensor2D>(this.dense.apply(tf.div(described, this.scale), takeRows(z, owners)), placed));
    });
  }
}
