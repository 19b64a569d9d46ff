// From a network to a system that a trainer can create, train, store and sample.
import { presets as graphdPresets } from '@graphd/graphd-cvae';
import type { Decoding, Example, GeneratedStory, Story, StoryRequest } from '@graphd/graphd-cvae';
import { BaseModel, checkSettings, encodeStory, END, learnDescription } from '@graphd/graphd-cvae/parts';
import { freshInitializer, readDescription, repeatPenalties, restoringInitializer } from '@graphd/graphd-cvae/parts';
import { leastSentences, overrideConfig, present, readModelFile } from '@graphd/graphd-cvae/parts';
import type { BatchOptions, Brief, Description, Parts, Written } from '@graphd/graphd-cvae/parts';
import type { DecodeRequest } from '@graphd/hierarchical-rnn';
import type { ClassSampler, Initializer, StoredTensor, Weights } from '@graphd/nn';
import type { z } from 'zod';
import type { BaselineConfig, Preset } from './config';

/** A model's networks. Their weights lie under `planner/` and `writer/`. */
export interface Networks<Config extends BaselineConfig> extends Parts {
  /** A story for each brief. */
  write(briefs: readonly Brief[], decoding: Config['decoding']): Promise<Written[]>;
}

export interface Definition<Config extends BaselineConfig> {
  /** Of the whole config. Its `system` is a literal: the system's name. */
  readonly schema: z.ZodType<Config> & { readonly shape: { readonly decoding: z.ZodObject } };
  readonly presets: Readonly<Record<Preset, Config>>;
  /** Changes the usual first weights, which are uniform in ±0.08. */
  readonly initializer?: (usual: Initializer, seed: number) => Initializer;
  build(weights: Weights, description: Description<Config>, sampler: ClassSampler): Networks<Config>;
}

/** What a decoder needs in order to honour a brief: its opening, its length and the rules against repeats. */
export function decodeRequest(
  brief: Brief,
  decoding: Partial<Decoding>,
  { longest, stage = 'words' }: { longest: number; stage?: string },
): DecodeRequest {
  const { request, opening, lexicon } = brief;
  const rules = { ...graphdPresets.paper.decoding, ...decoding };
  const minSentences = leastSentences(brief);
  return {
    random: brief.random(stage),
    minSentences,
    maxSentences: request.sentences ?? Math.max(longest, minSentences),
    prefix: opening.map((sentence) => [...sentence, END]),
    penalties: (written) => repeatPenalties(written, lexicon, rules),
  };
}

export class BaselineModel<Config extends BaselineConfig> extends BaseModel<Config, Networks<Config>> {
  constructor(
    private readonly definition: Definition<Config>,
    description: Description<Config>,
    initializer: Initializer,
  ) {
    super(description, initializer, (weights, sampler) => definition.build(weights, description, sampler));
  }

  /** An untrained model, or one that starts from `init`, whose vocabulary fits these training stories. */
  static async create<Config extends BaselineConfig>(
    definition: Definition<Config>,
    stories: readonly Story[],
    config: object,
    { seed = 0, hashes = [], init, softmax }: CreateOptions,
  ): Promise<BaselineModel<Config>> {
    if (init && !(init instanceof BaselineModel && init.definition === definition)) {
      throw new TypeError('init must be a model of the same system.');
    }
    const checked = checkSettings(definition.schema, config, 'model config');
    const description = learnDescription(stories, checked, hashes, init?.description);
    const usual = freshInitializer(description, seed, softmax);
    const fresh = definition.initializer?.(usual, seed) ?? usual;
    return new BaselineModel(definition, description, init ? await init.transferTo(description, seed) : fresh);
  }

  /** A story as `planner.loss` and `writer.loss` take it. */
  encode(story: Story): Example {
    const { config, vocabulary, slots } = this.description;
    const wanted = config.keywords ? story : { ...story, keywords: [], edges: [] };
    return {
      ...encodeStory(wanted, vocabulary, { ...graphdPresets.paper, ...config }, slots),
      edges: [],
      edgeDensity: 0,
    };
  }

  /** Writes a story for each title or request. Each depends on the seed, its request and its sample number alone. */
  generate(
    requests: readonly (string | StoryRequest)[],
    options: BatchOptions & Partial<Config['decoding']> = {},
  ): Promise<GeneratedStory[]> {
    const rules = { schema: this.definition.schema.shape.decoding, usesGraph: false };
    return this.writeInBatches(requests, options, rules, async (briefs, decoding) =>
      (await this.parts.write(briefs, decoding)).map((written, i) =>
        present(briefs[i], written, this.description.casing),
      ),
    );
  }
}

export interface CreateOptions {
  /** @defaultValue 0 */
  readonly seed?: number;
  /** A short hash of each story, with no space in it, for `trainedOn`. */
  readonly hashes?: Iterable<string>;
  /** A model of the same system and sizes to start from. Its vocabulary grows to fit the new stories. */
  readonly init?: object;
  /** How it will be trained. With `sampled`, the output biases start at the words' frequencies. */
  readonly softmax?: 'full' | 'sampled';
}

export interface ConfigureOptions {
  readonly preset: Preset;
  readonly overrides?: Readonly<Record<string, unknown>>;
  /** A config that takes the preset's place. */
  readonly init?: object;
}

/** Makes models of one kind. It is a `System` of `@graphd/experiments`. */
export interface TrainedSystem<Config extends BaselineConfig> {
  /** Whether the part that trains first is a whole story model, which the writer builds on. */
  readonly plannerWrites?: boolean;
  configure(from: ConfigureOptions): Config;
  owns(config: object): boolean;
  create(stories: readonly Story[], config: object, options?: CreateOptions): Promise<BaselineModel<Config>>;
  /** The model that `describe` described. Without `tensors` its weights are zero, for `weights.write` to fill. */
  restore(description: unknown, tensors?: ReadonlyMap<string, StoredTensor>): BaselineModel<Config>;
  /** The model that `save` saved. */
  load(bytes: Uint8Array): Promise<BaselineModel<Config>>;
}

/** Gives a network a vocabulary, checked settings and requests, batched writing and a model file. */
export function defineSystem<Config extends BaselineConfig>(definition: Definition<Config>): TrainedSystem<Config> {
  const { schema, presets } = definition;
  const restore = (description: unknown, tensors?: ReadonlyMap<string, StoredTensor>): BaselineModel<Config> =>
    new BaselineModel(definition, readDescription(description, schema), restoringInitializer(tensors));
  return {
    configure({ preset, overrides = {}, init }) {
      const base = (init as Config | undefined) ?? presets[preset];
      return checkSettings(schema, overrideConfig(base, overrides), 'model config');
    },
    owns: (config) => Reflect.get(config, 'system') === presets.default.system,
    create: (stories, config, options = {}) => BaselineModel.create(definition, stories, config, options),
    restore,
    load: async (bytes) => restore(...readModelFile(bytes)),
  };
}
