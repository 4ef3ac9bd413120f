import type { Client } from '../client/client.js';
import { isObject } from '../json/value.js';
import type { Exam } from './exam.js';
import { NotChecked } from './rule.js';

/** The shared client, for a rule about what the server has not declared. */
export async function clientWithDeclarations(exam: Exam): Promise<Client> {
  const client = await exam.client();
  if (isObject(client.declares())) return client;
  throw new NotChecked('the server has no map of capabilities', 'protocol/message-shape');
}
