// Attention with a pointer that can copy what it attends to (Merity et al. 2017). Not in the paper.
// Axes: B = stories, N = queries in all, T and M = most queries and items in a story, H = decoder size,
// A = size of an item's vector.
import { Dense, takeRows, type Weights } from '@graphd/nn';
import * as tf from '@tensorflow/tfjs-core';
import type { Pass } from './pass';
import { RELATIONS, type Layout } from './recall';

export interface AttentionOptions {
  readonly embeddingSize: number;
  /** The size of the encoder's states, both directions together. */
  readonly conditionSize: number;
  readonly hiddenSize: number;
  readonly outputSize: number;
}

export type Attended = {
  /** What the softmax over the vocabulary reads, [N, outputSize]. */
  readonly features: tf.Tensor2D;
  /** [N, M]: the chance of copying each item. Item 0 holds the chance of using the vocabulary instead. */
  readonly pointer: tf.Tensor2D;
};

export class CopyAttention {
  /** Make an item's vector, [A], from its word's embedding and the encoder's or the decoder's state there. */
  readonly conditionItems: Dense;
  readonly storyItems: Dense;
  private readonly contextQuery: Dense;
  private readonly pointerQuery: Dense;
  private readonly mix: Dense;
  private readonly output: Dense;

  constructor(weights: Weights, { embeddingSize: itemSize, conditionSize, hiddenSize, outputSize }: AttentionOptions) {
    this.conditionItems = new Dense(weights.scope('conditionItems'), itemSize + conditionSize, itemSize);
    this.storyItems = new Dense(weights.scope('storyItems'), itemSize + hiddenSize, itemSize);
    this.contextQuery = new Dense(weights.scope('contextQuery'), hiddenSize, itemSize + RELATIONS);
    this.mix = new Dense(weights.scope('mix'), hiddenSize + 2 * itemSize, hiddenSize);
    this.pointerQuery = new Dense(weights.scope('pointerQuery'), hiddenSize, itemSize + RELATIONS);
    this.output = new Dense(weights.scope('output'), hiddenSize, outputSize);
  }

  /** Takes the decoder's states, [N, H], and the vectors of every story's items, one a row. */
  attend(states: tf.Tensor2D, memory: tf.Tensor2D, layout: Layout, { drop }: Pass): Attended {
    const [stories, depth, width] = layout.shape;
    const [count, itemSize] = [states.shape[0], memory.shape[1]];
    // With one query a story, as when writing, there is no padding to add or remove.
    const pad = (x: tf.Tensor2D): tf.Tensor =>
      tf.reshape(depth > 1 ? takeRows(x, layout.queries) : x, [stories, depth, -1]);
    const unpad = (x: tf.Tensor): tf.Tensor2D => {
      const flat = tf.reshape<tf.Rank.R2>(x, [stories * depth, -1]);
      return depth > 1 ? takeRows(flat, layout.places) : flat;
    };

    return tf.tidy(() => {
      const items = tf.reshape(takeRows(memory, layout.items), [stories, width, itemSize]); // [B, M, A]
      const relations = layout.relations.map((holds) => tf.tensor2d(holds, [count, width]));
      const hidden = tf.tensor2d(layout.hidden, [count, width]);
      const weigh = (query: tf.Tensor2D): tf.Tensor2D =>
        tf.tidy(() => {
          const [content, ...interests] = tf.split<tf.Tensor2D>(query, [itemSize, ...relations.map(() => 1)], 1);
          const matches = unpad(tf.matMul(pad(tf.mul(content, itemSize ** -0.5)), items, false, true)); // [N, M]
          const bias = relations
            .map((holds, r) => tf.mul(holds, interests[r]))
            .reduce((sum, term) => tf.add(sum, term));
          return tf.softmax(tf.add<tf.Tensor2D>(tf.add(matches, hidden), bias));
        });
      const gather = (weights: tf.Tensor2D): tf.Tensor2D => unpad(tf.matMul(pad(weights), items)); // [N, A]

      const context = gather(weigh(this.contextQuery.apply(states)));
      const due = gather(relations[0]);
      const mixed = drop(tf.add(states, tf.relu(this.mix.apply(states, context, due))));
      return { features: this.output.apply(mixed), pointer: weigh(this.pointerQuery.apply(mixed)) };
    });
  }
}
