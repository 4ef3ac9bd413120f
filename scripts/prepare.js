// npm runs this after a plain `npm install` in the clone, and before it packs a `git+…` dependency,
// whose `bin` has to exist by then. pnpm runs it too, from inside the very install that it starts.
import { build, install } from './workspace.js';

if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) {
  install();
  build('packages/cli');
}
