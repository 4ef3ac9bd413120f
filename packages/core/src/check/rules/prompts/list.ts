import type { Rule } from '../../rule.js';
import { expectUnique } from '../resources/entries.js';
import { expectSameList } from '../resources/same-list.js';

export const uniqueNames: Rule = {
  id: 'prompts/unique-names',
  about: 'no two prompts have the same name',
  fix: 'give each prompt its own name, and see that pages do not overlap',
  examine: (exam) => expectUnique(exam, 'prompts', 'name'),
};

export const sameList: Rule = {
  id: 'prompts/same-list',
  about: 'the list of prompts does not depend on the connection',
  fix: 'build the list from the request and its credentials, and keep no state for a connection',
  examine: (exam) => expectSameList(exam, 'prompts', 'name'),
};
