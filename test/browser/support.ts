import { once } from 'node:events';
import { createServer } from 'node:http';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../../packages/studio/scripts/chromium';

export const root = join(__dirname, '../..');
export const main = process.env.GRAPHD_TEST_MAIN;
/** It holds a trained run, `run`. */
export const folder = process.env.GRAPHD_TEST_FOLDER;
export const fileUrl = (name) => pathToFileURL(join(folder, name)).href;

/** A title that would run, or end a script or an attribute, if a page did not keep it as text. */
export const MARKUP = '</script><script>alert(1)</script>"><img src=x onerror=alert(2)> =1+1';

export function graphd(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [main, ...args], { cwd: folder, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

/** Gives a test file a function that opens a page. A test fails if its page errs, alerts or asks for another site. */
export function useChromium() {
  let browser;
  let faults = [];
  beforeAll(async () => (browser = await launchChromium()));
  afterAll(() => browser?.close());
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    const seen = faults;
    faults = [];
    expect(seen).toEqual([]);
  });

  return async (url, width = 1200) => {
    const page = await browser.newPage({ viewport: { width, height: 800 } });
    page.setDefaultTimeout(15_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
    await page.goto(url);
    return page;
  };
}

export const widthOf = (page) => page.evaluate(() => document.documentElement.scrollWidth);

/** Serves `files`, each a type and a body by its path, while `use` runs. */
export async function serve(files, use) {
  const server = createServer(({ url }, response) => {
    const [type, body] = files[url] ?? ['text/plain'];
    response.writeHead(body ? 200 : 404, { 'Content-Type': type }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await use(`http://127.0.0.1:${server.address().port}/`);
  } finally {
    server.close();
  }
}
