#!/usr/bin/env node
import { runBundle } from './system/bundle.js';

runBundle('./start.js');
