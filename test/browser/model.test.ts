// @graphd/graphd-cvae in a page, with no help from the bundler.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { folder, graphd, root, serve, useChromium } from './support';

const open = useChromium();
const titles = ['The Date', 'Dvořák’s Kite', 'The Date'];

const program = `
  import { StoryModel } from '@graphd/graphd-cvae';
  import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
  import * as tf from '@tensorflow/tfjs-core';

  window.write = async (titles) => {
    setWasmPaths('/');
    await tf.setBackend('wasm');
    const model = await StoryModel.load('/model.safetensors');
    return { backend: tf.getBackend(), stories: await model.generate(titles, { seed: 7 }) };
  };`;

test('the model bundles with no polyfill, loads from a URL and writes on wasm what it writes in Node', async () => {
  // For a browser, esbuild fails on any import of a Node module.
  const { outputFiles } = await build({
    stdin: { contents: program, resolveDir: root },
    tsconfig: join(root, 'tsconfig.json'),
    ...{ bundle: true, platform: 'browser', format: 'esm', minify: true, write: false },
  });
  const wasm = 'tfjs-backend-wasm-simd.wasm';
  const files = {
    '/': ['text/html', '<link rel="icon" href="data:,"><script type="module" src="app.js"></script>'],
    '/app.js': ['text/javascript', outputFiles[0].text],
    '/model.safetensors': ['application/octet-stream', readFileSync(join(folder, 'run/model.safetensors'))],
    [`/${wasm}`]: ['application/wasm', readFileSync(require.resolve(`@tensorflow/tfjs-backend-wasm/dist/${wasm}`))],
  };
  await serve(files, async (address) => {
    const page = await open(address);
    const { backend, stories } = await page.evaluate((titles) => window.write(titles), titles);

    const printed = graphd('generate', ...titles, '--run', 'run', '--seed', '7', '--json', '--backend', 'wasm');
    const inNode = JSON.parse(`[${printed.trim().split('\n')}]`);
    expect(backend).toBe('wasm');
    expect(stories).toMatchObject(inNode);
    expect(new Set(stories.map(({ text }) => text)).size).toBe(3);
  });
});
