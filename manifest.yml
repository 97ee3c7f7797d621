# The Slack app, for Socket Mode. `sayso manifest --url URL` prints the one for HTTP.
_metadata:
  major_version: 1
  minor_version: 1
display_information:
  name: Sayso
  description: Asks for your say-so before a workflow goes on.
features:
  bot_user:
    display_name: sayso
    always_online: false
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true # for reminders and outcomes
    messages_tab_read_only_enabled: true
  slash_commands:
    - command: /approvals
      description: What waits for you, or how a case stands
      usage_hint: "[case id | all | stats | away | back | help]"
      should_escape: true
oauth_config:
  scopes:
    bot:
      - chat:write # cards, reminders and direct messages
      - commands # /approvals
      - usergroups:read # who is in an approvers' group
      - users:read # names, time zones, and who is a colleague
      - users:read.email # people named by e-mail address
      - channels:read # public channels: their names, and who is in them
      - groups:read # the same for private channels that the app is in
settings:
  event_subscriptions:
    bot_events:
      - app_home_opened
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
