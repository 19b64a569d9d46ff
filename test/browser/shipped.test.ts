// @graphd/model-rocstories in a page, as a bundler finds it through the package's exports. It needs a build.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { graphd, root, serve, useChromium } from './support';

const open = useChromium();

const program = `
  import '@tensorflow/tfjs-backend-cpu';
  import { loadModel } from '@graphd/model-rocstories';

  window.write = async () => (await loadModel()).generate(['The Date'], { seed: 7 });`;

test('the shipped model bundles for a page, fetches its weights and writes what the command does', async () => {
  const { outputFiles } = await build({
    stdin: { contents: program, resolveDir: root },
    ...{ tsconfigRaw: {}, bundle: true, platform: 'browser', format: 'esm', write: false },
  });
  const weights = '/weights/rocstories.safetensors';
  const files = {
    '/': ['text/html', '<link rel="icon" href="data:,"><script type="module" src="dist/app.js"></script>'],
    '/dist/app.js': ['text/javascript', outputFiles[0].text],
    [weights]: ['application/octet-stream', readFileSync(join(root, 'packages/model-rocstories', weights))],
  };
  await serve(files, async (address) => {
    const page = await open(address);
    const printed = graphd('generate', 'The Date', '--seed', '7', '--json', '--backend', 'cpu');
    expect(await page.evaluate(() => window.write())).toMatchObject([JSON.parse(printed)]);
  });
});
