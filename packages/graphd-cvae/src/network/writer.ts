// The dual CVAE of Figure 3: the content CVAE (Eq. 1, 2 and 4), its infusion with the graph CVAE, and Eq. 6 and 7.
// Axes: B = stories.
import { ConditionalLatent, klLoss, klWeight, type Inference } from '@graphd/cvae-core';
import { Dense, type ClassSampler, type SoftmaxLayer, type Weights } from '@graphd/nn';
import type { Slots } from '@graphd/story-graph';
import * as tf from '@tensorflow/tfjs-core';
import type { ModelConfig } from '../config';
import type { Example } from '../data/example';
import { blurLengths, withDecoys } from '../data/hints';
import { END } from '../data/lexicon';
import { diagonalEdges, linksBySentence } from '../data/links';
import { GraphCvae, type GraphCondition } from './graph-cvae';
import { startPass, type Loss, type LossOptions, type Part } from './pass';
import { SentencePlan } from './sentence-plan';
import { WordModel, type Setting } from './word-model';

export type Forward = {
  /** Each story's reconstruction losses, [B]: `words`, `stop`, `bow`, and any of `graph` and `lengths`. */
  readonly losses: Record<string, tf.Tensor1D>;
  /** `content` and, with a graph, `graph`. */
  readonly latents: Record<string, Inference>;
  readonly tokens: number;
};

export class Writer implements Part {
  readonly words: WordModel;
  readonly latent: ConditionalLatent;
  readonly graph?: GraphCvae;
  private readonly start: Dense;
  readonly sentencePlan?: SentencePlan;
  private readonly bagFeatures: Dense;
  private readonly bag: SoftmaxLayer;

  constructor(
    readonly weights: Weights,
    private readonly config: ModelConfig,
    { vocabularySize, slots }: { vocabularySize: number; slots: Slots },
    private readonly sampler: ClassSampler,
    private readonly isContent: (id: number) => boolean = () => true,
  ) {
    const { embeddingSize, decoderSize, latentSize, mlpSize } = config;
    const conditionSize = 2 * config.encoderSize;
    const planSize = latentSize + conditionSize + (config.graph ? config.graphEmbeddingSize : 0);
    const conditioningSize = config.sentenceConditioning ? embeddingSize : 0;
    const bagSize = config.tieEmbeddings ? embeddingSize : mlpSize;
    const latentSizes = { conditionSize, observationSize: conditionSize, latentSize, hiddenSize: mlpSize };

    this.words = new WordModel(weights, { ...config, vocabularySize, hiddenSize: decoderSize, conditioningSize });
    this.latent = new ConditionalLatent(weights.scope('latent'), latentSizes);
    if (config.graph) this.graph = new GraphCvae(weights.scope('graph'), config, slots);
    this.start = new Dense(weights.scope('start'), planSize, decoderSize);
    if (config.sentenceConditioning) this.sentencePlan = new SentencePlan(weights.scope('sentencePlan'), config);
    this.bagFeatures = new Dense(weights.scope('bag/features'), planSize, bagSize);
    this.bag = this.words.vocabularyLayer(weights.scope('bag/output'), bagSize);
  }

  /** The infusion from graph to content: `plan` is [z_c, c, g], and `start` is h₀ of Eq. 2. Call it inside `tf.tidy`. */
  infuse(
    { conditions, encoded, z }: GraphCondition,
    g: tf.Tensor2D | undefined,
    links: Setting['links'],
    lengths: readonly number[][],
    told = lengths,
  ): Setting & { plan: tf.Tensor2D; lengthLosses?: tf.Tensor1D } {
    const plan = tf.concat(g ? [z, encoded.c, g] : [z, encoded.c], 1);
    const sentences = this.sentencePlan?.apply({ conditions, encoded, links }, z, lengths, told);
    return { conditions, encoded, links, plan, start: tf.tanh(this.start.apply(plan)), ...sentences };
  }

  /** Reconstructs each story and its graph, with both latents drawn from their posteriors. */
  forward(examples: readonly Example[], options: LossOptions): Forward {
    const { config, words, sampler } = this;
    const stories = examples.map(({ sentences }) => sentences.flat());
    const noise = (size: number): tf.Tensor2D =>
      tf.tensor2d(options.random.normals(examples.length * size), [examples.length, size]);
    const links = examples.map(({ edges, keywords, sentences }) =>
      linksBySentence(this.graph ? edges : diagonalEdges(keywords.length), sentences.length),
    );

    return tf.tidy(() => {
      const [contentNoise, graphNoise] = [config.latentSize, config.graphLatentSize].map(noise);
      const pass = startPass(options, { ...config, sampler, targets: () => [END, ...stories.flat()].map(words.known) });
      const encoded = words.encode(examples, pass, stories);
      const content = this.latent.infer(encoded.s!, encoded.c, contentNoise);
      const condition = { conditions: examples, encoded, z: content.z };
      const graph = this.graph?.reconstruct(
        examples.map(({ edges }) => edges),
        condition,
        graphNoise,
      );
      const lengths = examples.map(({ sentences }) => sentences.map(({ length }) => length));
      const blurs = options.training && config.lengthNoise > 0;
      const told = blurs ? blurLengths(lengths, config.lengthNoise, options.random) : lengths;
      const { lengthLosses, ...setting } = this.infuse(condition, graph?.g, links, lengths, told);
      const { tokens, ...text } = words.losses(
        examples.map(({ sentences }) => sentences),
        setting,
        pass,
      );
      const bow = words.bagLosses(this.bag, tf.tanh(this.bagFeatures.apply(pass.drop(setting.plan))), stories, pass);
      return {
        losses: { ...text, bow, ...(graph && { graph: graph.losses }), ...(lengthLosses && { lengths: lengthLosses }) },
        latents: { content, ...(graph && { graph: graph.latent }) },
        tokens,
      };
    });
  }

  /** Eq. 7, negated so that it is minimised. */
  loss(examples: readonly Example[], options: LossOptions): Loss {
    const { training, progress = 1 } = options;
    const weight = training ? klWeight(progress, { warmup: this.config.klWarmup }) : 1;
    const freeBits = training ? this.config.freeBits : 0;
    const decoys = training ? this.config.keywordNoise : 0;
    const taught = decoys > 0 ? withDecoys(examples, decoys, this.isContent, options.random) : examples;
    return tf.tidy(() => {
      const { losses, latents, tokens } = this.forward(taught, options);
      const terms: Record<string, tf.Scalar> = {};
      for (const [name, each] of Object.entries(losses)) terms[name] = tf.mean(each);
      let loss = Object.values(terms).reduce((sum, term) => tf.add(sum, term));
      for (const [name, { kl }] of Object.entries(latents)) {
        terms[`${name}Kl`] = klLoss(kl);
        loss = tf.add(loss, tf.mul(freeBits > 0 ? klLoss(kl, { freeBits }) : terms[`${name}Kl`], weight));
      }
      return { loss, terms, tokens };
    });
  }
}
