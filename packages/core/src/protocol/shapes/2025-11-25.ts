import { SHAPES_2025_06_18 } from './2025-06-18.js';
import { choose, listOf, oneOf, oneOrListOf, tagged } from './rules.js';
import { revise, type Shape, type Table } from './shape.js';

const byMode = tagged('mode', { form: 'Form', url: 'UrlElicitation' });

export const SHAPES_2025_11_25: Table = revise(SHAPES_2025_06_18, {
  Icons: listOf({
    src: 'uri',
    'mimeType?': 'string',
    'sizes?': 'strings',
    'theme?': oneOf('light', 'dark'),
  }),
  Entry: { 'icons?': 'Icons' },
  Implementation: { 'icons?': 'Icons', 'description?': 'string', 'websiteUrl?': 'uri' },
  ObjectSchema: { '$schema?': 'string' },
  Cancellation: { requestId: null, 'requestId?': 'id' },

  SamplingTypes: {
    tool_use: { id: 'string', name: 'string', input: 'map', '_meta?': 'map' },
    tool_result: { '...': 'ToolResult', toolUseId: 'string', '_meta?': 'map' },
  },
  SamplingMessage: { content: oneOrListOf('SamplingContent'), '_meta?': 'map' },
  Sampling: {
    'tools?': listOf('Tool'),
    'toolChoice?': { 'mode?': oneOf('auto', 'required', 'none') },
    'task?': 'TaskWish',
  },

  Options: listOf({ const: 'string', title: 'string' }),
  StringField: { 'default?': 'string', 'oneOf?': 'Options' },
  EnumField: { 'default?': 'string' },
  NumberField: { 'default?': 'number' },
  FieldTypes: {
    array: {
      '...': 'Field',
      'minItems?': 'integer',
      'maxItems?': 'integer',
      'default?': 'strings',
      items: choose((items): Shape =>
        'anyOf' in items ? { anyOf: 'Options' } : { type: oneOf('string'), enum: 'strings' },
      ),
    },
  },
  FormSchema: { '$schema?': 'string' },
  Form: { 'task?': 'TaskWish' },
  UrlElicitation: { message: 'string', url: 'uri', elicitationId: 'string', 'task?': 'TaskWish' },
  Elicitation: choose((params) => ('mode' in params ? byMode : 'Form')),
  'request elicitation/create': { params: 'Elicitation' },
  'notification notifications/elicitation/complete': { params: { elicitationId: 'string' } },
  'error -32042': {
    data: {
      elicitations: listOf({
        '...': 'UrlElicitation',
        '...params': 'RequestParams',
        mode: oneOf('url'),
      }),
    },
  },

  Capabilities: {
    'tasks?': { 'list?': 'map', 'cancel?': 'map', 'requests?': { 'tools?': { 'call?': 'map' } } },
  },
  Tool: { 'execution?': { 'taskSupport?': oneOf('forbidden', 'optional', 'required') } },
  TaskWish: { 'ttl?': 'integer' },
  Task: {
    taskId: 'string',
    status: oneOf('working', 'input_required', 'completed', 'failed', 'cancelled'),
    'statusMessage?': 'string',
    createdAt: 'string',
    lastUpdatedAt: 'string',
    ttl: 'integerOrNull',
    'pollInterval?': 'integer',
  },
  StartedTask: { task: 'Task' },
  'result tools/call': choose((result) =>
    'task' in result && !('content' in result) ? 'StartedTask' : 'ToolResult',
  ),
  'result tasks/get': 'Task',
  'result tasks/cancel': 'Task',
  'result tasks/list': { '...': 'Page', tasks: listOf('Task') },
  'request tasks/get': { params: { taskId: 'string' } },
  'request tasks/result': { params: { taskId: 'string' } },
  'request tasks/cancel': { params: { taskId: 'string' } },
  'request tasks/list': { 'params?': { 'cursor?': 'string' } },
  'notification notifications/tasks/status': { params: 'Task' },
});
