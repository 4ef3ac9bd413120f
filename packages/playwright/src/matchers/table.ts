import { expect as base } from '@playwright/test';
import { toBreakRule, toPassCheck } from './check.js';
import { toHaveNotification } from './notification.js';
import { toBeProtocolError } from './protocol-error.js';
import { toHaveResponse } from './response.js';
import { toHaveTool, toHaveTools } from './tools.js';

/** All are synchronous, so that no forgotten `await` can make a test pass. */
export const expect = base.extend({
  toHaveResponse,
  toHaveTool,
  toHaveTools,
  toBeProtocolError,
  toHaveNotification,
  toPassCheck,
  toBreakRule,
});
