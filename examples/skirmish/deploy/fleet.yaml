# An Agones fleet of Skirmish's servers. docs/deploy.md has the steps.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: skirmish
spec:
  replicas: 2
  template:
    spec:
      ports:
        # TCPUDP gives both protocols one number on the node, so a page dials UDP where it came from.
        - name: game
          portPolicy: Dynamic
          containerPort: 7000
          protocol: TCPUDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      # The server drains on SIGTERM, so the cluster may move it.
      eviction:
        safe: Always
      template:
        spec:
          # This is -drain and 10 seconds more. A match of the default length can be played out.
          terminationGracePeriodSeconds: 140
          containers:
            - name: skirmish
              image: skirmish:1  # where you have pushed it
              args: [-players=2, -matches=1, -drain=130s, -tickets=/secrets/tickets/key, -metrics=0.0.0.0:9100]
              ports:
                # This one is open only within the cluster.
                - name: metrics
                  containerPort: 9100
              resources:
                requests: {cpu: 500m, memory: 256Mi}
                limits: {memory: 512Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                runAsNonRoot: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: tickets, mountPath: /secrets/tickets, readOnly: true}
          volumes:
            - name: tickets
              secret: {secretName: skirmish-tickets}
