# A patch for Argo CD's ConfigMap: a Rollout's health, and actions that steer its release.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.ballast.dev_Rollout: |
    local status = obj.status or {}
    if status.phase == nil or status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "waiting for the controller to see this spec"}
    end
    local health = {Healthy = "Healthy", Progressing = "Progressing", Paused = "Suspended", Degraded = "Degraded"}
    return {status = health[status.phase] or "Unknown", message = status.message}

  # Each action writes status.command. Its position keeps it from reaching a later release, or a later pause.
  # An abort or a rollback replaces a command that the controller has not taken up.
  # A command expires if the controller stays away, unless it stops a release, which would otherwise go on when the controller returns.
  # os.date ignores "!" when it is given a time, so that time is made from the date in UTC.
  resource.customizations.actions.ballast.dev_Rollout: |
    discovery.lua: |
      local status = obj.status or {}
      local steerable = status.stableRS ~= nil and (status.command == nil or status.command.time == nil)
      local idle = status.command == nil
      local releasing = steerable and status.stableRS ~= status.currentPodHash
      local running = releasing and not status.abort
      local stepping = idle and running and not status.manualTraffic
      local wayBack = steerable and status.rolledBackFrom == nil and (releasing or status.manualTraffic or status.previousStableRS)
      return {
        ["promote"] = {disabled = not (stepping and status.pauseConditions)},
        ["promote-full"] = {disabled = not stepping},
        ["abort"] = {disabled = not running},
        ["retry"] = {disabled = not (idle and releasing and status.abort)},
        ["rollback"] = {disabled = not wayBack},
      }
    definitions:
    - name: promote
      action.lua: |
        local status = obj.status
        assert(status.command == nil, "another command is waiting for the controller")
        local position = status.currentPodHash .. "." .. (status.attempt or 0) .. "." .. (status.currentStepIndex or 0)
        for _, pause in ipairs(status.pauseConditions or {}) do
          position = position .. "." .. pause.reason
        end
        status.command = {id = "argocd-" .. obj.metadata.resourceVersion, verb = "promote", user = "Argo CD", position = position}
        local os = require("os")
        status.command.expires = os.date("%Y-%m-%dT%H:%M:%SZ", os.time(os.date("!*t")) + 5 * 60)
        return obj
    - name: promote-full
      action.lua: |
        local status = obj.status
        assert(status.command == nil, "another command is waiting for the controller")
        local position = status.currentPodHash
        status.command = {id = "argocd-" .. obj.metadata.resourceVersion, verb = "promote-full", user = "Argo CD", position = position}
        local os = require("os")
        status.command.expires = os.date("%Y-%m-%dT%H:%M:%SZ", os.time(os.date("!*t")) + 5 * 60)
        return obj
    - name: abort
      action.lua: |
        local status = obj.status
        assert(status.command == nil or status.command.time == nil, "the controller is carrying out another command")
        local position = status.currentPodHash
        status.command = {id = "argocd-" .. obj.metadata.resourceVersion, verb = "abort", user = "Argo CD", position = position}
        return obj
    - name: retry
      action.lua: |
        local status = obj.status
        assert(status.command == nil, "another command is waiting for the controller")
        local position = status.currentPodHash
        status.command = {id = "argocd-" .. obj.metadata.resourceVersion, verb = "retry", user = "Argo CD", position = position}
        local os = require("os")
        status.command.expires = os.date("%Y-%m-%dT%H:%M:%SZ", os.time(os.date("!*t")) + 5 * 60)
        return obj
    - name: rollback
      action.lua: |
        local status = obj.status
        assert(status.command == nil or status.command.time == nil, "the controller is carrying out another command")
        local position = status.currentPodHash
        status.command = {id = "argocd-" .. obj.metadata.resourceVersion, verb = "rollback", user = "Argo CD", position = position}
        if status.currentPodHash == status.stableRS or status.abort then
          local os = require("os")
          status.command.expires = os.date("%Y-%m-%dT%H:%M:%SZ", os.time(os.date("!*t")) + 60 * 60)
        end
        return obj
