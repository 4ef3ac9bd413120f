import type { Form } from '../../yaml/form.js';
import { fatal, type StepKind } from './kind.js';

const form: Form<true> = {
  wanted: 'true',
  schema: { const: true },
  fits: (tree) => tree === true,
  read: () => true,
};

export const restart: StepKind<true> = {
  key: 'restart',
  about: 'Ends the server in good order and starts it again, keeping its sandbox',
  form,
  takes: [],
  outcome: [],
  demands: () => ({ process: true }),

  async perform(_action, scene) {
    const crash = await scene.restart();
    const trouble =
      crash && fatal({ ...crash, message: `${crash.message} before it was started again` });
    return { outcome: {}, did: 'restart', trouble };
  },
};
