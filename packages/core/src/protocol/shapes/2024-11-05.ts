import { eitherKey, listOf, mapOf, oneOf, tagged } from './rules.js';
import { SCALARS } from './scalars.js';
import { revise, type Table } from './shape.js';

/**
 * The first revision in full; each later one lists what it changed. A row named `result METHOD`
 * describes a result, `request METHOD` and `notification METHOD` describe a whole message, and
 * `error CODE` describes an error.
 */
export const SHAPES_2024_11_05: Table = revise(SCALARS, {
  Envelope: { jsonrpc: oneOf('2.0') },
  Request: { id: 'id', method: 'string', 'params?': 'map' },
  Notification: { method: 'string', 'params?': 'map' },
  Response: { id: 'id' },
  // JSON-RPC asks for a null id, and MCP over HTTP allows none, when a request could not be read.
  ErrorResponse: { 'id?': 'idOrNull', error: { code: 'integer', message: 'string' } },
  RequestParams: { '_meta?': { 'progressToken?': 'id' } },
  NotificationParams: { '_meta?': 'map' },
  Result: { '_meta?': 'map' },
  Page: { 'nextCursor?': 'string' },

  Named: { name: 'string' },
  Entry: { '...': 'Named', 'description?': 'string' },
  Implementation: { '...': 'Named', version: 'string' },
  Capabilities: {
    'experimental?': mapOf('map'),
    'logging?': 'map',
    'prompts?': { 'listChanged?': 'boolean' },
    'resources?': { 'listChanged?': 'boolean', 'subscribe?': 'boolean' },
    'tools?': { 'listChanged?': 'boolean' },
  },

  Role: oneOf('user', 'assistant'),
  Annotations: { 'audience?': listOf('Role'), 'priority?': 'fraction' },
  Block: { 'annotations?': 'Annotations' },
  Text: { '...': 'Block', text: 'string' },
  Media: { '...': 'Block', data: 'base64', mimeType: 'string' },
  ContentTypes: {
    text: 'Text',
    image: 'Media',
    resource: { '...': 'Block', resource: 'ResourceContents' },
  },
  Content: tagged('type', 'ContentTypes'),

  ResourceContents: {
    '...': eitherKey('text', 'blob'),
    uri: 'uri',
    'mimeType?': 'string',
    'text?': 'string',
    'blob?': 'base64',
  },
  ResourceEntry: { '...': 'Entry', 'mimeType?': 'string', 'annotations?': 'Annotations' },
  Resource: { '...': 'ResourceEntry', uri: 'uri', 'size?': 'integer' },
  ResourceTemplate: { '...': 'ResourceEntry', uriTemplate: 'uriTemplate' },
  PromptArgument: { '...': 'Named', 'description?': 'string', 'required?': 'boolean' },
  Prompt: { '...': 'Entry', 'arguments?': listOf('PromptArgument') },
  ObjectSchema: { type: oneOf('object'), 'properties?': mapOf('map'), 'required?': 'strings' },
  Tool: { '...': 'Entry', inputSchema: 'ObjectSchema' },
  ToolResult: { content: listOf('Content'), 'isError?': 'boolean' },

  SamplingTypes: { text: 'Text', image: 'Media' },
  SamplingContent: tagged('type', 'SamplingTypes'),
  SamplingMessage: { role: 'Role', content: 'SamplingContent' },
  Sampling: {
    messages: listOf('SamplingMessage'),
    maxTokens: 'integer',
    'systemPrompt?': 'string',
    'includeContext?': oneOf('none', 'thisServer', 'allServers'),
    'temperature?': 'number',
    'stopSequences?': 'strings',
    'metadata?': 'map',
    'modelPreferences?': {
      'hints?': listOf({ 'name?': 'string' }),
      'costPriority?': 'fraction',
      'speedPriority?': 'fraction',
      'intelligencePriority?': 'fraction',
    },
  },
  Cancellation: { requestId: 'id', 'reason?': 'string' },
  Progress: { progressToken: 'id', progress: 'number', 'total?': 'number' },
  Level: oneOf('debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'),

  'result initialize': {
    protocolVersion: 'string',
    capabilities: 'Capabilities',
    serverInfo: 'Implementation',
    'instructions?': 'string',
  },
  'result tools/list': { '...': 'Page', tools: listOf('Tool') },
  'result tools/call': 'ToolResult',
  'result resources/list': { '...': 'Page', resources: listOf('Resource') },
  'result resources/templates/list': {
    '...': 'Page',
    resourceTemplates: listOf('ResourceTemplate'),
  },
  'result resources/read': { contents: listOf('ResourceContents') },
  'result prompts/list': { '...': 'Page', prompts: listOf('Prompt') },
  'result prompts/get': {
    'description?': 'string',
    messages: listOf({ role: 'Role', content: 'Content' }),
  },
  'result completion/complete': {
    completion: { values: listOf('string', 100), 'total?': 'integer', 'hasMore?': 'boolean' },
  },

  'request ping': {},
  'request roots/list': {},
  'request sampling/createMessage': { params: 'Sampling' },

  'notification notifications/cancelled': { params: 'Cancellation' },
  'notification notifications/progress': { params: 'Progress' },
  'notification notifications/message': {
    params: { level: 'Level', 'logger?': 'string', data: 'any' },
  },
  'notification notifications/resources/updated': { params: { uri: 'uri' } },
  'notification notifications/resources/list_changed': {},
  'notification notifications/prompts/list_changed': {},
  'notification notifications/tools/list_changed': {},
});
