import { ablations, modelConfigSchema, presets, StoryModel, type ModelConfig } from '@graphd/graphd-cvae';
import { overrideConfig } from '@graphd/graphd-cvae/parts';
import { ConfigError, parseSettings } from './parse';
import type { Model, System, Systems } from './system';

export const DEFAULT_SYSTEM = 'graphd-cvae';

/** GraphD-CVAE, less what the ablation leaves out. */
function graphdCvae(name: string, ablation: Partial<ModelConfig>): System {
  return {
    configure({ preset, overrides, init }) {
      const base = { ...((init as ModelConfig | undefined) ?? presets[preset]), ...ablation };
      for (const [key, value] of Object.entries(ablation)) {
        if (overrides[key] === undefined || overrides[key] === value) continue;
        const names = Object.keys(ablations).join(', ');
        throw new ConfigError(`"model.${key}" is always ${value} in ${name}. Remove it, and choose from ${names}.`);
      }
      return parseSettings(modelConfigSchema, overrideConfig(base, overrides), 'model');
    },
    owns: (config) => Object.entries(ablation).every(([key, value]) => Reflect.get(config, key) === value),
    create: (stories, config, { init, ...options }) =>
      StoryModel.create(stories, config as ModelConfig, { ...options, init: init as StoryModel | undefined }),
    restore: (description, tensors) => StoryModel.restore(description, tensors),
  };
}

/** GraphD-CVAE and its ablations. */
export const systems: Systems = Object.fromEntries(
  Object.entries(ablations).map(([name, ablation]) => [name, graphdCvae(name, ablation)]),
);

/** Those, the baselines, the floors and `added`. */
export async function allSystems(added: Systems = {}): Promise<Systems> {
  const { baselines, floors } = await import('@graphd/baselines');
  return { ...systems, ...baselines, ...floors, ...added };
}

/** The baselines are loaded only if they are needed. */
export async function findSystem(name: string, added: Systems = {}): Promise<System> {
  const known = Object.hasOwn(systems, name) ? { ...systems, ...added } : await allSystems(added);
  if (Object.hasOwn(known, name)) return known[name];
  const names = Object.keys(known).join(', ');
  throw new Error(`There is no model ${JSON.stringify(name)}. Choose from ${names}, or give the --plugin that has it.`);
}

/** The name of the system that a trained model belongs to. It must be `asked`, if that is given. */
export async function systemOf({ config }: Model, asked: string | undefined, added?: Systems): Promise<string> {
  if (asked !== undefined && (await findSystem(asked, added)).owns(config)) return asked;
  const [owner] = Object.entries(await allSystems(added)).find(([, system]) => system.owns(config)) ?? [];
  if (owner !== undefined && asked === undefined) return owner;
  throw new Error(`The model to start from is ${owner ?? 'of an unknown kind'}, and fine-tuning cannot change that.`);
}
